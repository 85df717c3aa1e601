#include "run/run.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "device/session.hpp"
#include "mesh/wall_distance.hpp"
#include "monitor/monitors.hpp"
#include "run/checkpoint.hpp"
#include "run/filter_geometry.hpp"
#include "run/listed_start.hpp"
#include "run/mapped_start.hpp"
#include "run/memory_use.hpp"
#include "run/placement.hpp"
#include "run/profile_report.hpp"
#include "run/progress.hpp"
#include "run/steady_watch.hpp"
#include "run/step_record.hpp"
#include "run/stop_request.hpp"
#include "run/system_dump.hpp"

namespace spindrift {
namespace {

std::vector<MonitorSettings> wallForceMonitor(const Case& loaded, const Grid& grid) {
  if (!loaded.criteria.plateau) return {};
  MonitorSettings walls;
  for (const Patch& patch : grid.origin.patches) walls.patches.push_back(patch.type == "wall");
  return {walls};
}

class TimeLoop {
 public:
  TimeLoop(const Case& loaded, const RunOptions& options, const Grid& grid, FlowState& flow,
           TimeMeans& means, const Schedule::Moment& from, ResultsWriter& results)
      : case_(loaded),
        options_(options),
        grid_(grid),
        ranks_(grid.communicator),
        flow_(flow),
        means_(means),
        results_(results),
        solver_(grid, loaded.flow, flow),
        monitors_(grid, loaded.monitors, flow, loaded.flow.nu),
        wallSettings_(wallForceMonitor(loaded, grid)),
        walls_(grid, wallSettings_, flow, loaded.flow.nu),
        steady_(loaded.criteria),
        schedule_(loaded.time, loaded.output.every, from),
        reached_(from),
        progress_(from.time, loaded.time.end, options.steps, loaded.flow.isSteady()) {
    summary_.cells = grid.pattern.globalRows();
    summary_.ranks = ranks_.size();
    summary_.threads = hostThreadCount();
    summary_.backend = backendName();
  }

  void run() {
    const std::string ranks = ranks_.alone() ? "" : fmt::format("{} ranks of ", summary_.ranks);
    const TurbulenceSettings& turbulence = case_.flow.turbulence;
    const std::string model =
        turbulence.isLaminar() ? ""
                               : fmt::format(" and {}", nameOf(turbulenceModels, turbulence.model));
    progress_.say(fmt::format("{}: {} cells, {}{} on {} with {}{} thread{}", case_.file.string(),
                              summary_.cells, nameOf(algorithms, case_.flow.algorithm), model,
                              summary_.backend, ranks, summary_.threads,
                              summary_.threads == 1 ? "" : "s"));
    if (!case_.flow.momentumPredictor && case_.flow.algorithm != Algorithm::Potential)
      progress_.say("no momentum predictor, so linear.U is not used");
    results_.expectRowsLike({0, 0, 0, 0, {}, {}, {}, monitors_.measure(solver_)});
    if (options_.mode != OpenMode::Restart) writeState();
    summary_.setupSeconds = Stopwatch{options_.started}.seconds();
    // A restart has not timed a write, but its set-up held one.
    if (options_.mode == OpenMode::Restart) longestWrite_ = summary_.setupSeconds / 2;
    summary_.outputSeconds = 0;
    try {
      for (bool last = finished(); !last;) {
        step();
        last = finished() || ranks_.any(stop_.made() || outOfTime());
        const std::optional<int> interval = case_.output.everySteps;
        if (last || schedule_.writeDue() || (interval && schedule_.now().step % *interval == 0))
          writeState();
      }
    } catch (const DivergenceError& error) {
      reached_ = schedule_.now();
      finish(RunStatus::Diverged);
      throw DivergenceError(fmt::format("diverged in step {}, at time {:.6g}: {}",
                                        schedule_.now().step, schedule_.now().time, error.what()));
    } catch (const InputError&) {
      writeState();
      finish(RunStatus::Stopped);
      throw;
    } catch (const std::bad_alloc&) {
      if (ranks_.alone()) finish(RunStatus::Stopped);
      throw;
    }
    finish(convergence_           ? RunStatus::Converged
           : schedule_.finished() ? RunStatus::Completed
                                  : RunStatus::Stopped);
    describeEnd();
    if (!options_.pressureDump.empty() && stepsTaken_ > 0)
      dumpSystem(grid_, solver_.pressureEquation(), options_.pressureDump);
    if (options_.profile.empty()) return;
    const double triad = measureTriadBandwidth();
    const std::int64_t profiled = std::max<std::int64_t>(stepsTaken_ - 1, 0);
    if (profiled > 0) progress_.say(tabulateProfile(profile_, profiled, triad));
    ranks_.onFirst([&] { writeProfile(profile_, profiled, triad, options_.profile); });
  }

 private:
  void describeEnd() {
    for (const MonitorSettings& monitor : case_.monitors) {
      if (monitor.type != MonitorType::Forces || stepsTaken_ == 0) continue;
      const ForceReference& reference = monitor.reference;
      const auto& values = summary_.monitors.at(monitor.name);
      progress_.say(fmt::format("{}: Cd {:.5g} and Cl {:.5g}, on {:g} m/s and {:g} m^2",
                                monitor.name, values.at("Cd"), values.at("Cl"), reference.speed,
                                reference.area));
    }
    const bool steady = case_.flow.isSteady();
    progress_.say(fmt::format("{} step{}{} in {:.3g} s; results are in {}", stepsTaken_,
                              stepsTaken_ == 1 ? "" : "s",
                              steady ? "" : fmt::format(" to time {:.6g}", summary_.time),
                              summary_.totalSeconds, options_.output.string()));
    if (convergence_ && case_.output.meansFrom && means_.span == 0 && ranks_.isFirst()) {
      progress_.warn("the run converged before output.means_from, so the means are zero");
    }
    if (convergence_) {
      progress_.say("converged: " + *convergence_);
    } else if (!schedule_.finished()) {
      progress_.say("stopped before the end; continue with --restart");
    } else if (steady && !steady_.laggard().empty() && ranks_.isFirst()) {
      progress_.warn("not converged within solver.iterations: " + steady_.laggard() +
                     "; if it swings, lower solver.relaxation.U");
    }
  }

  bool finished() const {
    return convergence_ || schedule_.finished() ||
           (options_.steps && stepsTaken_ >= *options_.steps);
  }

  // Another step has to fit, and then its state. Both may take twice as long as they have so far.
  bool outOfTime() const {
    const double needed = 2 * (longestStep_ + longestWrite_);
    return options_.wallTime && Stopwatch{options_.started}.seconds() + needed > *options_.wallTime;
  }

  void step() {
    const Stopwatch watch;
    const Traffic before = traffic();
    if (!schedule_.advance(solver_.report().health.courantRate)) {
      solver_.fail("drove the Courant-limited step down to nothing");
    }
    try {
      std::optional<KernelProfiler> profiler;
      if (!options_.profile.empty() && stepsTaken_ > 0) profiler.emplace(profile_);
      solver_.advance(schedule_.now().time, schedule_.now().timeStep);
      means_.add(schedule_.now().time, schedule_.now().timeStep);
      summary_.monitors = monitors_.measure(solver_);
      if (!wallSettings_.empty()) {
        const auto loads = walls_.measure(solver_).at("");
        wallForce_ = {loads.at("Fx"), loads.at("Fy"), loads.at("Fz")};
      }
    } catch (const DivergenceError&) {
      record(false);
      throw;
    }
    reached_ = schedule_.now();
    const double seconds = watch.seconds();
    summary_.solveSeconds += seconds;
    longestStep_ = std::max(longestStep_, seconds);
    if (stepsTaken_++ == 0) {
      firstStepSeconds_ = seconds;
      returnFreedMemory();  // The solvers' set-up is over.
    } else {
      laterTraffic_.add(traffic()).add(before, -1);
    }
    record(true);
    for (const auto& [field, residual] : missedResiduals(case_.flow, solver_.report()))
      warnOnce(field, residual);
  }

  void record(bool complete) {
    const Stopwatch watch;
    HistoryRow row = historyRow(grid_, case_.flow, solver_.report(), schedule_.now(), complete);
    if (complete) row.monitors = summary_.monitors;
    if (complete && case_.flow.isSteady())
      convergence_ = steady_.judge(withoutNoise(row, solver_.report()), wallForce_);
    results_.append(row);
    progress_.show(row);
    summary_.outputSeconds += watch.seconds();
  }

  void warnOnce(const std::string& field, double missedResidual) {
    if (!ranks_.isFirst() || !warned_.insert(field).second) return;
    progress_.warn(fmt::format(
        "in step {0} the solver for {1} stopped at linear.{1}.max_iterations, or at the limit of "
        "rounding, with a residual of {2:.3g}; history.h5 shows whether later steps do too",
        schedule_.now().step, field, missedResidual));
  }

  void writeState() {
    const Stopwatch watch;
    solver_.releaseScratch();
    State state = saveFlow(grid_, flow_, means_, reached_);
    addDerivedFields(case_, grid_, flow_, solver_, state);
    results_.write(std::move(state));
    summary_.outputSeconds += watch.seconds();
    longestWrite_ = std::max(longestWrite_, watch.seconds());
  }

  void finish(RunStatus status) {
    summary_.status = status;
    summary_.steps = reached_.step;
    summary_.time = reached_.time;
    summary_.secondsPerStep = stepsTaken_ > 1 ? (summary_.solveSeconds - firstStepSeconds_) /
                                                    static_cast<double>(stepsTaken_ - 1)
                                              : firstStepSeconds_;
    summary_.peakMemoryBytes = ranks_.sum(peakMemoryBytes());
    summary_.largestRankMemoryBytes = ranks_.largest(peakMemoryBytes());
    const auto laterSteps = static_cast<double>(std::max<std::int64_t>(stepsTaken_ - 1, 1));
    for (const Traffic& ofRank : ranks_.gather(laterTraffic_)) {
      summary_.trafficPerStep.add(ofRank, 1 / (laterSteps * ranks_.size()));
    }
    summary_.totalSeconds = Stopwatch{options_.started}.seconds();
    results_.finish(summary_);
  }

  const Case& case_;
  const RunOptions& options_;
  const Grid& grid_;
  const Communicator& ranks_;
  const FlowState& flow_;
  TimeMeans& means_;
  ResultsWriter& results_;
  FlowSolver solver_;
  Monitors monitors_;
  std::vector<MonitorSettings> wallSettings_;
  Monitors walls_;
  Vec3 wallForce_ = {};
  SteadyWatch steady_;
  std::optional<std::string> convergence_;  // Why a steady run has converged.
  Schedule schedule_;
  Schedule::Moment reached_;  // The end of the last whole step.
  Progress progress_;
  StopRequest stop_;
  Summary summary_;
  Profile profile_;
  std::int64_t stepsTaken_ = 0;
  double firstStepSeconds_ = 0;
  double longestStep_ = 0;
  double longestWrite_ = 0;
  Traffic laterTraffic_;  // Of the steps after the first.
  std::set<std::string> warned_;
};

}  // namespace

void runCase(Case loaded, const RunOptions& options) {
  const Communicator ranks = loaded.mesh.ranks;
  ResultsWriter results(options.output, options.mode, ranks);
  if (const auto time = results.finishedAt(loaded.time.end, loaded.mesh)) {
    fmt::print("nothing to do: the results in {} reach time {:.6g}, and solver.{} is {:.6g}\n",
               options.output.string(), *time, loaded.flow.isSteady() ? "iterations" : "time.end",
               loaded.time.end);
    return;
  }
  const Placement placement = placeRank(ranks, loaded.mesh.cellCount(), options.gpuAwareMpi);
  for (const std::string& line : placement.map) fmt::print("{}\n", line);
  for (const std::string& warning : placement.warnings) {
    if (ranks.isFirst()) fmt::print(stderr, "warning: {}\n", warning);
  }
  const DeviceSession session(placement.threads, placement.gpu);
  stageMessagesOnHost(placement.stagesMessages);
  const Grid grid(loaded.mesh, loaded.geometry, loaded.joints, loaded.flow.schemes.laplacian,
                  loaded.flow.needsCentres());
  results.expectRowsLike(historyRow(grid, loaded.flow, {}, {}, false));
  // A mapping that fails must not have cost the earlier results. A restart seldom needs it.
  std::vector<double> mapped;
  if (options.mode != OpenMode::Restart) mapped = mapStart(loaded);
  std::optional<State> stored = results.begin(toYaml(loaded), loaded.mesh, loaded.geometry);
  for (const std::string& name : loaded.mapped.fields) {
    if (stored && stored->fields.count(name) == 0 && mapped.empty()) mapped = mapStart(loaded);
  }
  std::vector<double> distances;
  if (loaded.needsWallDistance()) distances = wallDistance(loaded.mesh, loaded.geometry);
  FilterGeometry filter = measureFilter(loaded);
  // The host mesh makes room for the solver's arrays.
  loaded.mesh = {};
  loaded.geometry = {};
  loaded.joints = {};
  returnFreedMemory();

  FlowState flow(grid, loaded.flow, loaded.conditions, loaded.time.start,
                 std::exchange(distances, {}), std::exchange(filter, {}));
  if (!mapped.empty()) applyMappedStart(grid, loaded.mapped, std::exchange(mapped, {}), flow);
  applyListedStart(grid, std::exchange(loaded.listedStart, {}), flow);
  TimeMeans means(grid, flow, loaded.output.meansFrom);
  Schedule::Moment from{0, loaded.time.start, 0};
  if (stored) {
    for (const std::string& name : restoreFlow(grid, *stored, options.output, flow, means)) {
      fmt::print("the stored state has no {0}, so that starts from initial.{0}\n", name);
    }
    from = {stored->step, stored->time, stored->timeStep};
    stored.reset();
  }
  TimeLoop(loaded, options, grid, flow, means, from, results).run();
}

std::string describeBuild() {
  return fmt::format("back end: {}\nKokkos: {}\nMPI: {}", backendName(), kokkosVersion(),
                     mpi::version());
}

}  // namespace spindrift

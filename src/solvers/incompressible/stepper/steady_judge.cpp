#include "solvers/incompressible/stepper/steady_judge.hpp"

#include "base/core/text.hpp"
#include "solvers/incompressible/stepper/step_record.hpp"

namespace spindrift {
namespace {

std::vector<MonitorSettings> wallForceMonitor(const Grid& grid) {
  Forces walls;
  for (const Patch& patch : grid.origin.patches) walls.patches.push_back(patch.isWall());
  return {{"", walls}};
}

}  // namespace

SteadyJudge::SteadyJudge(const Case& loaded, const Grid& grid, const FlowState& flow,
                         const Monitors& monitors, FlowSolver& solver, std::int64_t step,
                         const std::map<std::string, double>& numbers)
    : case_(loaded),
      grid_(grid),
      flow_(flow),
      solver_(solver),
      walls_(grid, wallForceMonitor(grid), flow),
      totals_("run::pressureLevel", grid.communicator),
      stated_(loaded.criteria) {
  if (loaded.criteria.meanForce) meanForce_.emplace(*loaded.criteria.meanForce);
  if (!loaded.criteria.error) return;
  FlowChanges& changes = changes_.emplace(grid, flow, loaded.monitors, monitors, solver);
  error_.emplace(
      *loaded.criteria.error, [&changes] { return changes.look(); },
      [&solver](const std::string& field) { return solver.calm(field); }, step, numbers);
}

// Walls seldom enclose a body, so their force would depend on the level of p.
std::map<std::string, double> SteadyJudge::wallLoads() const {
  return walls_.measure(solver_, meanOf(grid_, component(flow_.pressure()), totals_)).at("");
}

std::optional<Verdict> SteadyJudge::judge(HistoryRow row, bool accelerated) {
  row = withoutNoise(std::move(row), solver_.report(), case_.flow.scalars);
  Vec3 force{};
  // A case without monitors gets the means of that force, should it find no steady state.
  const bool standsIn = error_ && row.monitors.empty() && !case_.flow.frozen && row.step > 500;
  if (case_.criteria.plateau || standsIn) {
    const std::map<std::string, double> loads = wallLoads();
    force = {loads.at("Fx"), loads.at("Fy"), loads.at("Fz")};
    if (standsIn) row.monitors["walls"] = {{"Fx", force[0]}, {"Fy", force[1]}, {"Fz", force[2]}};
  }
  std::optional<Verdict> verdict;
  if (error_) verdict = error_->judge(row, accelerated);
  if (const std::optional<std::string> met = stated_.judge(row, force)) verdict = {true, *met};
  if (!verdict && meanForce_) verdict = judgeMeans(row, accelerated);
  if (!verdict) return verdict;
  if (const std::optional<std::string> limit = describeLimit()) verdict = {false, *limit};
  return verdict;
}

// Corrections from coarse grids would bias a mean. A smaller swing than a wake's is likely to be
// the iterations' own, which the estimate of the error goes on to calm.
std::optional<Verdict> SteadyJudge::judgeMeans(const HistoryRow& row, bool accelerated) {
  constexpr double leastOfWake = 0.01;
  if (accelerated) meanForce_->forget();
  ByMonitor forces;
  for (const MonitorSettings& monitor : case_.monitors) {
    if (monitor.kind.as<Forces>() != nullptr) forces[monitor.name] = row.monitors.at(monitor.name);
  }
  endedByMeans_ =
      meanForce_->judge(row.step, forces) && (!error_ || error_->velocityChange() > leastOfWake);
  if (!endedByMeans_) return std::nullopt;
  return Verdict{true, "the mean drag has settled",
                 "the flow has no steady state, so the stored fields are one of many\n  take the "
                 "forces from their means; only algorithm: pimple gives a true average in time"};
}

std::optional<std::string> SteadyJudge::describeLimit() const {
  const std::optional<std::string> name = solver_.actingLimit();
  if (!name) return std::nullopt;
  return formatText(
      "{} still acts, so the flow does not obey its equations there\n  widen it, or remove it",
      *name);
}

std::optional<std::string> SteadyJudge::shortfall() const {
  if (!case_.criteria.exist()) return std::nullopt;
  if (std::optional<std::string> limit = describeLimit()) return limit;
  std::string text = error_ ? error_->laggard() : stated_.laggard();
  if (text.empty() && meanForce_) text = "the mean drag has not settled";
  if (text.empty()) text = "a first iteration does not count";
  if (!case_.flow.isAccurate() && grid_.needsCorrection())
    text += "\n  OpenFOAM's coupling can be unstable on sheared cells; numerics: accurate is not";
  return text;
}

void SteadyJudge::addMeans(Summary& summary) const {
  if (endedByMeans_) return meanForce_->addMeans(summary);
  if (error_ && error_->keepsSwinging()) error_->addMeans(summary);
}

void SteadyJudge::save(State& state) const {
  if (error_) error_->save(state.numbers);
}

}  // namespace spindrift

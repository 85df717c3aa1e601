#include "run/run.hpp"

#include <fmt/format.h>

#include <utility>

#include "comm/halo.hpp"
#include "device/session.hpp"
#include "run/placement.hpp"
#include "run/time_loop.hpp"

namespace spindrift {

void runCase(Case loaded, const RunOptions& options) {
  const Communicator ranks = loaded.mesh.ranks;
  ResultsWriter results(options.output, options.mode, ranks);
  if (const auto time = loaded.direct ? results.finishedAt(loaded.time.end, *loaded.box)
                                      : results.finishedAt(loaded.time.end, loaded.mesh)) {
    fmt::print("nothing to do: the results in {} reach time {:.6g}, and solver.{} is {:.6g}\n",
               options.output.string(), *time, loaded.flow.isSteady() ? "iterations" : "time.end",
               loaded.time.end);
    return;
  }
  const Index cells =
      loaded.direct ? static_cast<Index>(loaded.box->share().cellCount()) : loaded.mesh.cellCount();
  const Placement placement = placeRank(ranks, cells, options.gpuAwareMpi);
  for (const std::string& line : placement.map) fmt::print("{}\n", line);
  for (const std::string& warning : placement.warnings) {
    if (ranks.isFirst()) fmt::print(stderr, "warning: {}\n", warning);
  }
  const DeviceSession session(placement.threads, placement.gpu);
  stageMessagesOnHost(placement.stagesMessages);
  const auto run = loaded.direct ? runDirectSimulation : runFiniteVolumes;
  run(std::move(loaded), options, results);
}

std::string describeBuild() {
  return fmt::format("back end: {}\nKokkos: {}\nMPI: {}", backendName(), kokkosVersion(),
                     mpi::version());
}

}  // namespace spindrift

#include "config/correctors.hpp"

#include <fmt/format.h>

#include "mesh/checks.hpp"

namespace spindrift::config {

// A steady run's iterations repeat the correction anyway.
int advisedCorrectors(double angle, bool isSteady) {
  return (angle > 70 ? 1 : 0) + (angle > 35 && !isSteady ? 1 : 0);
}

void settleCorrectors(const Entry& correctors, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  if (!correctors.says("auto") || !isCorrected(flow.schemes.laplacian)) return;
  const double angle = measureQuality(loaded.mesh, loaded.geometry).maxNonOrthogonality;
  flow.nonOrthogonalCorrectors = advisedCorrectors(angle, flow.isSteady());
  if (flow.nonOrthogonalCorrectors == 0) return;
  loaded.notes.push_back(fmt::format(
      "the mesh is up to {:.0f} degrees from orthogonal, so solver.non_orthogonal_correctors is {}",
      angle, flow.nonOrthogonalCorrectors));
}

}  // namespace spindrift::config

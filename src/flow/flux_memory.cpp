#include "flow/flux_memory.hpp"

namespace spindrift {

void fluxMemory(const Grid& grid, const FlowState& state, const fv::TimeWeights& weights,
                FluxCorrection correction, const Array<double>& result) {
  const FaceCells cells = grid.faceCells;
  const Block<3> area = grid.area, U = state.U.values, previousU = state.previousU;
  const Array<double> weight = grid.weight, phi = state.phi, previousPhi = state.previousPhi;
  forEachPack(
      "flow::fluxMemory", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const auto S = load(area, faces);
        const Real w = load(weight, faces);
        const Real flux = load(phi, faces);
        const Real delta = flux - dot(S, cells.interpolate(faces, U, w));
        Real memory = weights.current * delta;
        if (weights.previous != 0) {
          memory -= weights.previous *
                    (load(previousPhi, faces) - dot(S, cells.interpolate(faces, previousU, w)));
        }
        if (correction == FluxCorrection::Limited) {
          memory *= magnitude(delta) < magnitude(flux) ? 1.0 - magnitude(delta / flux) : Real{};
        }
        store(result, faces, correction == FluxCorrection::None ? Real{} : memory);
      });

  if (!state.U.conditions.dependOnFlow()) return;
  const Array<ConditionType> type = state.U.conditions.view().type;
  const Index firstFace = grid.boundary.firstFace;
  forEach(
      "flow::forgetFlux", grid.boundary.count, SPINDRIFT_KERNEL(Index b) {
        if (type(b) != ConditionType::FixedGradient) result(firstFace + b) = 0;
      });
}

}  // namespace spindrift

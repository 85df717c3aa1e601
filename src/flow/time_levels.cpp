#include "flow/time_levels.hpp"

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
}

void shiftTimeLevels(const Grid& grid, const FlowState& state, const fv::TimeWeights& weights,
                     bool extrapolate, const Block<3>& past) {
  const Block<3> U = state.U.values, previousU = state.previousU;
  const Array<double> phi = state.phi, previousPhi = state.previousPhi;
  const double reach = extrapolate ? weights.reach : 0;
  forEachPack(
      "flow::shiftVelocity", grid.sizes.values, SPINDRIFT_KERNEL(Rows at) {
        const auto current = load(U, at);
        const auto previous = load(previousU, at);
        store(past, at, weights.current * current - weights.previous * previous);
        store(previousU, at, current);
        if (reach != 0) store(U, at, current + reach * (current - previous));
      });
  forEachPack(
      "flow::shiftFlux", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const Real current = load(phi, faces);
        if (reach != 0) store(phi, faces, current + reach * (current - load(previousPhi, faces)));
        store(previousPhi, faces, current);
      });
}

}  // namespace spindrift

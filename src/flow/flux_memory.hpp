#pragma once

#include "flow/flow_state.hpp"
#include "fv/time_scheme.hpp"

namespace spindrift {

/// The past's part in the time derivative of delta = phi - S . U_f, by which a face's flux departs
/// from its cells' velocity:
///   gamma (current delta_n - previous delta_{n-1}).
/// Without it, Rhie-Chow's coupling fades with the step. gamma is 1 if consistent and
/// 1 - min(|delta_n| / |phi_n|, 1) if limited. It is 0 on boundaries that may fix the velocity.
void fluxMemory(const Grid& grid, const FlowState& state, const fv::TimeWeights& weights,
                FluxCorrection correction, const Array<double>& result);

}  // namespace spindrift

#pragma once

#include "fv/operators/assemble.hpp"
#include "solvers/incompressible/flow/flow_state.hpp"

namespace spindrift {

/// What flows back in through an outlet that gives U only a gradient brings its momentum with it,
/// and can feed on itself. The first iterations of a steady run often draw some in by accident, so
/// in those it comes in at rest. That fades out, and leaves the answer as it is.
void restrainBackflow(const Grid& grid, const FlowState& state, const fv::Equation<3>& momentum);

/// Where fluid enters with its cell's own velocity, that cell's convection cancels, and leaves
/// nothing on the diagonal to relax or to damp by. So it enters with the cell's last velocity.
void lagFreeInflow(const Grid& grid, const FlowState& state, const fv::Equation<3>& momentum);

/// A total pressure's |U|^2 / 2 lags by an iteration. A change of it moves the inflow so as to
/// change it back g = |U| response / distance times as much, and g reaches 2. So a steady run takes
/// 1 / (1 + g) of each change, as Newton's method would. Call it after the conditions have
/// followed.
void relaxTotalPressure(const FlowState& state);

}  // namespace spindrift

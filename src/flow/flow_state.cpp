#include "flow/flow_state.hpp"

#include "field/input_order.hpp"
#include "fv/explicit.hpp"

namespace spindrift {

FlowState::FlowState(const Grid& grid, const FlowSettings& settings,
                     const FlowConditions& conditions, double start)
    : time(start),
      U("U", grid, conditions.U, time),
      p("p", grid, conditions.p, time),
      phi(allocate<Array<double>>("flow::phi", grid.sizes.faces)) {
  if (settings.schemes.time == TimeScheme::Backward) {
    previousU = allocate<Block<3>>("flow::previousU", grid.sizes.values);
    previousPhi = allocate<Array<double>>("flow::previousPhi", grid.sizes.faces);
  }
  fromFormulas(grid, settings.initialU.data(), time, U.values);
  fromFormulas(grid, &settings.initialP, time, p.values);
  U.updateBoundary();
  p.updateBoundary();
  fv::flux(grid, U.values, phi);
}

}  // namespace spindrift

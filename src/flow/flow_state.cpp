#include "flow/flow_state.hpp"

#include "field/input_order.hpp"
#include "fv/explicit.hpp"

namespace spindrift {

FlowState::FlowState(const Grid& grid, const FlowSettings& settings,
                     const FlowConditions& conditions, double start,
                     const std::vector<double>& wallDistances, const FilterGeometry& filter)
    : time(start),
      U("U", grid, conditions.U, time),
      p("p", grid, conditions.p, time),
      phi(allocate<Array<double>>("flow::phi", grid.sizes.faces)),
      walls(conditions.walls) {
  if (keepsEarlierLevel(settings.schemes.time)) {
    previousU = allocate<Block<3>>("flow::previousU", grid.sizes.values);
    previousPhi = allocate<Array<double>>("flow::previousPhi", grid.sizes.faces);
  }
  fromFormulas(grid, settings.initialU.data(), time, U.values);
  fromFormulas(grid, &settings.initialP, time, p.values);
  U.updateBoundary();
  p.updateBoundary();
  fv::flux(grid, U.values, phi);

  for (const SourceSettings& source : settings.sources) {
    if (source.type == SourceType::MeanVelocity) forcing[source.name] = 0;
  }

  if (!wallDistances.empty()) {
    wallDistance = allocate<Block<1>>("flow::wallDistance", grid.sizes.values);
    fromInputOrder(grid, wallDistances, wallDistance);
    extrapolate(grid, wallDistance);
  }
  if (settings.turbulence.isLaminar()) return;
  turbulence.nut = allocate<Block<1>>("flow::nut", grid.sizes.values);
  if (resolvesEddies(settings.turbulence.model))
    turbulence.filter = Filter(grid, settings.turbulence.filter, filter, wallDistance);
  for (std::size_t i = 0; i < settings.turbulence.fields.size(); ++i) {
    const ScalarSettings& scalar = settings.turbulence.fields[i];
    turbulence.scalars.push_back(
        {Field<1>(scalar.name, grid, conditions.turbulence.at(i), time),
         allocate<Block<1>>("flow::previousScalar", keepsPrevious() ? grid.sizes.values : 0)});
    fromFormulas(grid, &scalar.initial, time, turbulence.scalars.back().field.values);
  }
}

void FlowState::setConditionsTime(double at) const {
  U.conditions.setTime(at);
  p.conditions.setTime(at);
  for (const Scalar& scalar : turbulence.scalars) scalar.field.conditions.setTime(at);
}

}  // namespace spindrift

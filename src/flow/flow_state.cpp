#include "flow/flow_state.hpp"

#include "field/input_order.hpp"
#include "fv/explicit.hpp"

namespace spindrift {
namespace {

// A property also jumps where one that it reads does.
bool jumps(const PropertySettings& property, const FlowSettings& flow) {
  return property.materials.size() > 1 ||
         (flow.viscosity && property.dependsOn(local::Nu) &&
          flow.viscosity->materials.size() > 1) ||
         (flow.openShare && property.dependsOn(local::Porosity) &&
          flow.openShare->materials.size() > 1);
}

MaterialValue roomFor(const Grid& grid, const PropertySettings& property, const FlowSettings& flow,
                      bool withEddies = false) {
  if (property.constant() && !withEddies) return *property.constant();
  return MaterialValue::varying("flow::property", grid, jumps(property, flow));
}

std::vector<Condition> coefficientsOf(const std::vector<Condition>& byPatch) {
  std::vector<Condition> coefficients(byPatch.size());
  for (std::size_t i = 0; i < byPatch.size(); ++i) {
    coefficients[i].type = ConditionType::FixedValue;
    coefficients[i].value = byPatch[i].coefficient;
  }
  return coefficients;
}

}  // namespace

FlowState::FlowState(const Grid& grid, const FlowSettings& settings,
                     const FlowConditions& conditions, double start,
                     const std::vector<double>& wallDistances, const FilterGeometry& filter)
    : time(start),
      U("U", grid, conditions.U, time),
      p("p", grid, conditions.p, time),
      phi(allocate<Array<double>>("flow::phi", grid.sizes.faces)),
      walls(conditions.walls),
      nu(settings.viscosity ? roomFor(grid, *settings.viscosity, settings) : settings.nu) {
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
  if (settings.openShare) porosity = roomFor(grid, *settings.openShare, settings);
  if (settings.solvesForPrgh())
    wholePressure = allocate<Block<1>>("flow::wholePressure", grid.sizes.values);
  const auto startOf = [&](const ScalarSettings& scalar, const std::vector<Condition>& byPatch) {
    Scalar made{
        Field<1>(scalar.name, grid, byPatch, time),
        allocate<Block<1>>("flow::previousScalar", keepsPrevious() ? grid.sizes.values : 0)};
    fromFormulas(grid, &scalar.initial, time, made.field.values);
    return made;
  };
  for (std::size_t i = 0; i < settings.scalars.size(); ++i) {
    const CarriedSettings& scalar = settings.scalars[i];
    scalars.push_back(
        {startOf(scalar, conditions.scalars.at(i)),
         Conditions<1>(grid, coefficientsOf(conditions.scalars[i]), time),
         roomFor(grid, scalar.diffusivity, settings, !settings.turbulence.isLaminar()),
         scalar.capacity ? roomFor(grid, *scalar.capacity, settings) : porosity, scalar.rhoCp});
  }

  if (settings.turbulence.isLaminar()) return;
  turbulence.nut = allocate<Block<1>>("flow::nut", grid.sizes.values);
  if (resolvesEddies(settings.turbulence.model))
    turbulence.filter = Filter(grid, settings.turbulence.filter, filter, wallDistance);
  for (std::size_t i = 0; i < settings.turbulence.fields.size(); ++i) {
    turbulence.scalars.push_back(
        startOf(settings.turbulence.fields[i], conditions.turbulence.at(i)));
  }
}

std::vector<const Scalar*> FlowState::allScalars() const {
  std::vector<const Scalar*> all;
  all.reserve(turbulence.scalars.size() + scalars.size());
  for (const Scalar& scalar : turbulence.scalars) all.push_back(&scalar);
  for (const Scalar& scalar : scalars) all.push_back(&scalar);
  return all;
}

void FlowState::setConditionsTime(double at) const {
  U.conditions.setTime(at);
  p.conditions.setTime(at);
  for (const Scalar* scalar : allScalars()) scalar->field.conditions.setTime(at);
  for (const CarriedState& scalar : scalars) scalar.transfer.setTime(at);
}

}  // namespace spindrift

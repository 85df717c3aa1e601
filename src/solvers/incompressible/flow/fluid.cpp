#include "solvers/incompressible/flow/fluid.hpp"

#include "fv/operators/gradient.hpp"

namespace spindrift {
namespace {

std::vector<LocalInput> inputsOf(const FlowState& state) {
  const auto of = [](const MaterialValue& value) {
    return LocalInput{value.varies() ? value.field.data() : nullptr, value.uniform};
  };
  std::vector<LocalInput> inputs(local::FirstScalar);
  for (int c = 0; c < 3; ++c) inputs[local::Ux + c] = {component(state.U.values, c).data()};
  inputs[local::Pressure] = {state.pressure().data()};
  inputs[local::Nu] = of(state.nu);
  inputs[local::Porosity] = of(state.porosity);
  if (state.turbulence.nut.size() > 0) inputs[local::Nut] = {state.turbulence.nut.data()};
  for (const Scalar* scalar : state.allScalars()) inputs.push_back({scalar->field.values.data()});
  return inputs;
}

}  // namespace

Fluid::Fluid(const Grid& grid, const FlowSettings& settings, const FlowState& state)
    : properties(grid, settings.variables(), inputsOf(state)),
      grid_(grid),
      settings_(settings),
      state_(state) {
  if (state.porosity.varies()) porosity_ = &properties.add(*settings.openShare);
  if (state.nu.varies()) viscosity_ = &properties.add(*settings.viscosity);
  properties.setTime(state.time);
}

void Fluid::update(bool withViscosity) const {
  if (porosity_ != nullptr) porosity_->fill(state_.porosity.field);
  if (viscosity_ != nullptr && withViscosity) viscosity_->fill(state_.nu.field);
}

void Fluid::approach(ScratchPool& scratch) const {
  const Block<1> nu = state_.nu.field;
  const auto lease = scratch.block<1>(static_cast<Index>(nu.size()));
  const Block<1> last = *lease;
  copyOnDevice(nu, last);
  update();
  forEach(
      "flow::approachViscosity", static_cast<Index>(nu.size()), SPINDRIFT_KERNEL(Index at) {
        if (last(at, 0) > 0) nu(at, 0) = last(at, 0) * ::pow(nu(at, 0) / last(at, 0), 0.3);
      });
}

bool Fluid::dependsOnTime() const {
  const auto changes = [](const std::optional<PropertySettings>& property) {
    return property &&
           property->anyFormula([](const Expression& each) { return each.dependsOnTime(); });
  };
  return changes(settings_.viscosity) || changes(settings_.openShare);
}

bool Fluid::dependsOnTurbulence() const {
  const int end = local::FirstScalar + static_cast<int>(state_.turbulence.scalars.size());
  for (int variable = local::Nut; variable < end; ++variable) {
    for (const auto* property : {&settings_.viscosity, &settings_.openShare}) {
      if (*property && (*property)->dependsOn(variable)) return true;
    }
  }
  return false;
}

void Fluid::addViscosityGradient(const MixedBlock<9>& gradU, const fv::GainAndLoss<3>& forces,
                                 ScratchPool& scratch) const {
  const auto lease = scratch.block<3>(grid_.sizes.values);
  const Block<3> slope = *lease;
  fv::gradient<1>(grid_, state_.nu.field, slope, settings_.schemes.gradient);
  forEachPack(
      "flow::viscosityGradient", grid_.sizes.paddedCells, SPINDRIFT_KERNEL(Rows cells) {
        const auto ofU = load(gradU, cells);
        const auto ofNu = load(slope, cells);
        auto force = load(forces, cells);
        for (int i = 0; i < 9; ++i) force[i % 3] += ofU[i] * ofNu[i / 3];
        store(forces, cells, force);
      });
}

}  // namespace spindrift

#pragma once

#include "flow/flow_state.hpp"

namespace spindrift {

/// A flow's properties, with its fields as their variables, and what the viscosity and the
/// porosity add to the momentum equation where they vary.
class Fluid {
 public:
  /// The arguments must outlive it.
  Fluid(const Grid& grid, const FlowSettings& settings, const FlowState& state);

  /// Evaluates the state's porosity and viscosity.
  void update() const;
  bool dependsOnTime() const;
  bool dependsOnTurbulence() const;

  /// force += grad U . grad nu, the transposed stress of a flow without divergence.
  void addViscosityGradient(const Block<9>& gradU, const fv::GainAndLoss<3>& forces,
                            ScratchPool& scratch) const;

  Properties properties;

 private:
  const Grid& grid_;
  const FlowSettings& settings_;
  const FlowState& state_;
  const Property* porosity_ = nullptr;
  const Property* viscosity_ = nullptr;
};

/// The terms of the momentum equation, averaged over the pores of a medium with porosity e
/// (Nithiarasu, Seetharamu and Sundararajan 1997), for the superficial velocity:
///   dU/dt / e + U . grad U / e^2 = div(nu / e grad U) + ...
/// Without a porosity, they are the state's own.
class PoreAverages {
 public:
  PoreAverages(const Grid& grid, const FlowState& state, ScratchPool& scratch);

  Array<double> volume;
  Array<double> flux;
  Viscosity nu;
  bool isPorous;

  void compute(const Grid& grid, const FlowState& state) const;

 private:
  ScratchPool::Lease<Array<double>> volume_, flux_, nu_;
};

/// Divides a quantity on the faces by the porosity there.
void divideByPorosity(const Grid& grid, const MaterialValue& porosity, const Array<double>& values);

}  // namespace spindrift

#pragma once

#include "solvers/incompressible/flow/flow_state.hpp"

namespace spindrift {

/// A flow's properties, with its fields as their variables.
class Fluid {
 public:
  /// The arguments must outlive it.
  Fluid(const Grid& grid, const FlowSettings& settings, const FlowState& state);

  /// Evaluates the state's porosity and viscosity.
  void update(bool withViscosity = true) const;
  /// The same, but the viscosity goes only part of the way. Once the viscous terms are not relaxed,
  /// a stiff law would otherwise change faster than the pressure can follow.
  void approach(ScratchPool& scratch) const;
  bool dependsOnTime() const;
  bool dependsOnTurbulence() const;

  /// force += grad U . grad nu, the transposed stress of a flow without divergence.
  void addViscosityGradient(const MixedBlock<9>& gradU, const fv::GainAndLoss<3>& forces,
                            ScratchPool& scratch) const;

  Properties properties;

 private:
  const Grid& grid_;
  const FlowSettings& settings_;
  const FlowState& state_;
  const Property* porosity_ = nullptr;
  const Property* viscosity_ = nullptr;
};

}  // namespace spindrift

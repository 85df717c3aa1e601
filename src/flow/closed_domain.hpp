#pragma once

#include "comm/reduction.hpp"
#include "flow/flow_state.hpp"

namespace spindrift {

/// What a domain needs when no patch fixes the pressure: its equation is then solvable only if the
/// boundary's fluxes balance, and only up to a constant.
class ClosedDomain {
 public:
  ClosedDomain(const Grid& grid, const PressureReference& reference);

  /// Scales the outflow through the faces that do not fix it, to match the inflow. If there are
  /// none, throws InputError unless the given velocities balance by themselves.
  void balanceFlux(const FlowState& state, double time) const;

  /// Shifts the pressure to the reference.
  void setPressureLevel(const Field<1>& p) const;

 private:
  const Grid& grid_;
  Index referenceCell_;
  double referenceValue_;
  Totals<4> totals_;
};

}  // namespace spindrift

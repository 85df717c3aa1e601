#pragma once

#include <stdexcept>
#include <string>

#include "comm/reduction.hpp"
#include "flow/flow_state.hpp"

namespace spindrift {

struct FlowHealth {
  double courantRate = 0;     ///< The largest Courant number per unit step: sum |phi| / 2 V.
  double continuityRate = 0;  ///< The volume mean of |div phi|.
};

/// Measures a flow, and throws DivergenceError when it has blown up.
class FlowWatch {
 public:
  FlowWatch(const Grid& grid, const FlowState& state, bool steady = false);

  /// A flow has blown up when it is a million times faster than anything that drives it: its
  /// starting field, the given velocities, and sqrt(2 |p|) of the given pressures.
  FlowHealth check();

  /// The Courant number per unit step that the cells on the boundary would have at its velocity. A
  /// flow that starts from rest has no fluxes yet to judge its first step by.
  double boundaryCourantRate() const;

  /// Throws, naming the field and where it is largest or not a number.
  [[noreturn]] void fail(const Field<3>& field, const std::string& symptom) const;
  [[noreturn]] void fail(const Field<1>& field, const std::string& symptom) const;

  void measure() const;

 private:
  const Grid& grid_;
  const FlowState& state_;
  const char* advice_;
  Totals<4> totals_;
  double drivingSpeedSquared_ = -1;  // Negative until the first check.
};

}  // namespace spindrift

#pragma once

#include <vector>

#include "flow/flow_solver.hpp"
#include "settings/monitors.hpp"

namespace spindrift {

/// Reduces a flow to a few numbers. Each monitor is one launch, however many patches it watches.
class Monitors {
 public:
  /// The arguments must outlive it.
  Monitors(const Grid& grid, const std::vector<MonitorSettings>& settings, const FlowState& state,
           double nu);

  MonitorValues measure(FlowSolver& solver) const;

  /// U, p, and at most two transported scalars and nut.
  static constexpr int mostComponents = 7;
  using MonitorTotals = Totals<2 * mostComponents>;

 private:
  struct Monitor {
    const MonitorSettings& settings;
    Array<Index> places;  // Boundary faces, or a probe's cell on the rank that has it.
  };

  const Grid& grid_;
  const FlowState& state_;
  double nu_;
  std::vector<Monitor> monitors_;
  MonitorTotals totals_;
};

}  // namespace spindrift

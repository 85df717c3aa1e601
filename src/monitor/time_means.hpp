#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flow/flow_state.hpp"

namespace spindrift {

template <int C>
struct TimeMean {
  std::string name;  ///< The field's, and then "Mean".
  Block<C> field;
  Block<C> mean;
};

/// The means over time of U, p and the scalars, and the covariances of U and of p. Each step
/// counts by its length, with the values at its end.
struct TimeMeans {
  /// Without a time to start `from`, there are none.
  TimeMeans(const Grid& grid, const FlowState& state, std::optional<double> from);

  /// Takes in the step that has led to `time`.
  void add(double time, double step);

  std::vector<TimeMean<3>> vectors;
  std::vector<TimeMean<1>> scalars;
  Block<6> UPrime2Mean;  ///< xx xy xz yy yz zz
  Block<1> pPrime2Mean;
  double start;
  double span = 0;            ///< The time that the means cover so far.
  double covarianceSpan = 0;  ///< Less, after a restart from a state that had only the means.
};

}  // namespace spindrift

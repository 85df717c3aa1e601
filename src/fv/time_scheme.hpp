#pragma once

#include "settings/schemes.hpp"

namespace spindrift::fv {

/// dx/dt = next x_{n+1} - current x_n + previous x_{n-1}
struct TimeWeights {
  double next;
  double current;
  double previous;
  double reach;  ///< x_{n+1} is close to x_n + reach (x_n - x_{n-1}), to the scheme's order.
};

/// `previousStep` is 0 where there is no earlier level. Then `backward`, the second-order backward
/// difference on unequal steps, takes an Euler step, which costs no order over a run.
inline TimeWeights timeWeights(TimeScheme scheme, double step, double previousStep) {
  const double r = scheme == TimeScheme::Backward && previousStep > 0 ? step / previousStep : 0;
  return {(1 + 2 * r) / ((1 + r) * step), (1 + r) / step, r * r / ((1 + r) * step), r};
}

}  // namespace spindrift::fv

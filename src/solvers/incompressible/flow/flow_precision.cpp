// When a FlowSolver gives up mixed precision.

#include <cmath>
#include <utility>

#include "solvers/incompressible/flow/flow_solver.hpp"

namespace spindrift {

// Single precision leaves residuals of about 1e-9, and far more in a field that is all but uniform.
// So any one that has come far enough counts.
bool FlowSolver::needsLastDigits() const {
  if (!settings_.isSteady()) return false;
  const Vec3& scale = report_.U.firstScale;
  const double ofU = dot(report_.U.firstResidual, scale) / dot(scale, Vec3{1, 1, 1});
  return report_.p.firstResidual[0] < 1e-5 || ofU < 1e-6 ||
         (solvesTurbulence() && report_.turbulence[0].firstResidual[0] < 1e-6);
}

// Whether the momentum through a face, U^2 h^2, leaves too few decades for all else.
bool FlowSolver::strainsSingleRange() const {
  const double speed = std::max(report_.health.speed, watch_.drivingSpeed());
  const double perLength =
      speed * std::cbrt(grid_.totalVolume / static_cast<double>(grid_.pattern.globalRows()));
  return speed > 0 && (perLength < 1e-12 || perLength > 1e12);
}

void FlowSolver::leaveMixedPrecision() {
  if (std::exchange(settings_.precision, Precision::Double) == Precision::Double) return;
  fluid_.properties.useGradient({});
  gradU_ = {};
  gradUIsCurrent_ = false;
}

}  // namespace spindrift

#pragma once

#include <algorithm>
#include <cmath>

#include "linalg/system/solver.hpp"

namespace spindrift {

/// The 1-norm of a residual, and the scale that it is measured on.
template <int C>
struct ResidualSize {
  Vec<double, C> norm;
  Vec<double, C> scale;
  bool coupled = false;  ///< The components are one system.

  /// Of the components' norms, and then their scales.
  SPINDRIFT_INLINE static ResidualSize of(const double* sums, bool coupled) {
    ResidualSize size{{}, {}, coupled};
    for (int c = 0; c < C; ++c) {
      size.norm[c] = sums[c];
      // OpenFOAM adds 1e-20, which passes an unsolved system if its cells are micrometres wide.
      size.scale[c] = sums[C + c] + 1e-100;
    }
    return size;
  }
};

/// If `coupled`, each component gets the sum of all.
template <int C>
SPINDRIFT_INLINE Vec<double, C> pooled(const double* values, bool coupled) {
  Vec<double, C> result{};
  for (int c = 0; c < C; ++c) {
    for (int other = 0; other < C; ++other) result[c] += coupled || other == c ? values[other] : 0;
  }
  return result;
}

/// A scaled residual starts at 1 or less. Stopping here leaves x finite, to be examined.
inline constexpr double hopelessResidual = 1e12;

/// The scaled residual at which a solve that starts from `first` ends.
SPINDRIFT_INLINE double targetResidual(const Tolerance& tolerance, double first) {
  constexpr double unreachable = 1e-16;  // Below this, iterating only stirs rounding errors.
  double target = tolerance.absolute;
  if (tolerance.alwaysReduces) target = smaller(target, larger(0.1 * first, 1e-12));
  return larger(larger(target, tolerance.relative * first), unreachable);
}

/// Follows a solve's residuals and says when to stop. Each component stops on its own, unless they
/// are coupled.
template <int C>
class Convergence {
 public:
  Convergence(const ResidualSize<C>& initial, const Tolerance& tolerance)
      : size_(initial), maxIterations_(tolerance.maxIterations), absolute_(tolerance.absolute) {
    size_.norm = pooled<C>(initial.norm.components, size_.coupled);
    size_.scale = pooled<C>(initial.scale.components, size_.coupled);
    for (int c = 0; c < C; ++c) {
      report_.initialResidual[c] = report_.finalResidual[c] = size_.norm[c] / size_.scale[c];
      target_[c] = targetResidual(tolerance, report_.initialResidual[c]);
    }
  }

  /// Ends an iteration.
  void record(const Vec<double, C>& byComponent) {
    Vec<int, C> ones;
    for (int& one : ones.components) one = 1;
    record(byComponent, ones);
  }

  /// Ends so many iterations of each component.
  void record(const Vec<double, C>& byComponent, const Vec<int, C>& iterations) {
    const Vec<double, C> norm = pooled<C>(byComponent.components, size_.coupled);
    for (int c = 0; c < C; ++c) {
      if (!active(c)) continue;
      size_.norm[c] = norm[c];
      report_.finalResidual[c] = norm[c] / size_.scale[c];
      report_.iterations[c] += iterations[c];
    }
  }

  /// For a method that believed itself done, once its true residual is recorded. If that is noise,
  /// or has not even halved, rounding keeps it from the target.
  void giveUpIfStalled(int c, double normBefore, double noise) {
    if (!active(c) || (norm(c) >= noise && norm(c) <= 0.5 * normBefore)) return;
    const bool isSolved = norm(c) <= absolute_ * size_.scale[c];  // It only fell short of a digit.
    if (isSolved) target_[c] = HUGE_VAL;
    stalled_[c] = !isSolved;
  }

  bool active(int c) const { return !stalled_[c] && !(size_.norm[c] <= targetNorm(c)); }
  double norm(int c = 0) const { return size_.norm[c]; }
  double targetNorm(int c) const { return target_[c] * size_.scale[c]; }
  double hopelessNorm(int c) const { return hopelessResidual * size_.scale[c]; }
  int iterationsLeft(int c) const { return maxIterations_ - report_.iterations[c]; }

  bool done() const {
    bool converged = true;
    for (int c = 0; c < C; ++c) {
      if (diverged(c) || (active(c) && report_.iterations[c] >= maxIterations_)) return true;
      converged = converged && !active(c);
    }
    return converged;
  }

  SolveReport<C> report() const {
    SolveReport<C> report = report_;
    report.scale = size_.scale;
    for (int c = 0; c < C; ++c) {
      if (active(c) || stalled_[c]) report.outcome = SolveOutcome::OutOfIterations;
    }
    for (int c = 0; c < C; ++c) {
      if (diverged(c)) report.outcome = SolveOutcome::Diverged;
    }
    return report;
  }

 private:
  bool diverged(int c) const { return !(report_.finalResidual[c] < hopelessResidual); }

  ResidualSize<C> size_;
  int maxIterations_;
  double absolute_;
  Vec<double, C> target_{};
  Vec<bool, C> stalled_{};
  SolveReport<C> report_;
};

/// a / b, or 0 where a Krylov method has nothing left to divide by.
SPINDRIFT_INLINE double ratioOrZero(double a, double b) { return b != 0 ? a / b : 0; }

}  // namespace spindrift

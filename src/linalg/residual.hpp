#pragma once

#include "comm/reduction.hpp"
#include "linalg/convergence.hpp"

namespace spindrift {

/// Computes r = b - A x and its size on OpenFOAM's scale,
///   sum |r| / (sum |A x - A m| + |b - A m|),  m the mean of x.
/// If A is singular, b first loses its mean, which no x could balance.
template <int C>
class Residual {
 public:
  explicit Residual(const Matrix<C>& matrix);

  /// Also updates the ghosts of x. If only its size is wanted, r may be empty.
  ResidualSize<C> compute(const Block<C>& b, const Block<C>& x, const Block<C>& r);

  /// What the last compute() took off b.
  const Vec<double, C>& shift() const { return shift_; }

 private:
  const Matrix<C>& matrix_;
  Totals<4 * C> totals_;
  Vec<double, C> shift_{};
};

/// `trace` is work space.
double meanDiagonal(const Matrix<1>& matrix, const Totals<1>& trace);

}  // namespace spindrift

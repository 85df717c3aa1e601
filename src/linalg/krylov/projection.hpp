#pragma once

#include "linalg/system/matrix.hpp"
#include "parallel/halo/reduction.hpp"
#include "settings/linear.hpp"

namespace spindrift {

/// A first guess for one of a series of symmetric systems (after Fischer 1998). With D the changes
/// that the last few solves made, it adds to x the combination that is best in A's norm:
///   (D^T A D) c = D^T r,  x += D c.
/// The matrix may change between solves, so D^T A D is formed anew each time.
class Projection {
 public:
  Projection(const Matrix<1>& matrix, int count);

  /// Before a solve, with r the residual of x. Returns whether x has changed.
  bool improve(const Array<double>& x, const Array<double>& r);

  /// After that solve, which began at `before`.
  void learn(const Array<double>& before, const Array<double>& x);

  static constexpr int dotCount = mostProjected * (mostProjected + 3) / 2;

 private:
  const Matrix<1>& matrix_;
  int count_;
  int known_ = 0;
  int next_ = 0;
  // One vector after another, in the matrix's precision. Made when first needed.
  MixedArray changes_;
  Totals<dotCount> dots_;
};

}  // namespace spindrift

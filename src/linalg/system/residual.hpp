#pragma once

#include "linalg/system/convergence.hpp"
#include "parallel/halo/reduction.hpp"

namespace spindrift {

/// A residual's totals, for a kernel or the host to read wherever they lie.
template <int C>
struct ResidualTotals {
  const double* totals;
  double perRow;  ///< 0 unless the matrix is singular.
  bool coupled;

  SPINDRIFT_INLINE double shift(int c) const { return perRow > 0 ? totals[C + c] * perRow : 0; }

  SPINDRIFT_INLINE ResidualSize<C> size() const {
    return ResidualSize<C>::of(totals + 2 * C, coupled);
  }
};

/// b - A x, within another kernel. It is zero in padding.
template <int C>
struct RowResiduals {
  MatrixView<C> A;
  Block<C> b, x;
  const double* sums;  ///< Of x, and then of b.
  double perRow;
  bool singular;
  Index rowCount;

  SPINDRIFT_INLINE Vec<Real, C> operator()(Rows rows) const {
    Vec<Real, C> residual = load(b, rows) - A.product(rows, x);
    for (int c = 0; singular && c < C; ++c) residual[c] -= sums[C + c] * perRow;
    return below(rows, rowCount) * residual;
  }

  /// Adds the rows' part of the scale. It takes A (x - m) and A m apart, so that a high level of x
  /// leaves no noise.
  SPINDRIFT_INLINE Vec<Real, C> withScale(Rows rows, Vec<Real, C>& scale) const {
    Vec<Real, C> mean;
    for (int c = 0; c < C; ++c) mean[c] = Real{} + sums[c] * perRow;
    const auto diagonal = load(A.diagonal, rows);
    Vec<Real, C> variation = scaled(load(x, rows) - mean, diagonal);
    Real offDiagonalSum{};
    for (const Rows slot : A.slices.slots(rows)) {
      const Real a = load(A.offDiagonal, slot);
      variation += a * (load(x, A.columns[slot]) - mean);
      offDiagonalSum += a;
    }
    const Real isRow = below(rows, rowCount);
    Vec<Real, C> residual = load(b, rows);
    for (int c = 0; c < C; ++c) {
      const Real rest = singular ? residual[c] - sums[C + c] * perRow
                                 : residual[c] - (diagonal[c] + offDiagonalSum) * mean[c];
      residual[c] = isRow * (rest - variation[c]);
      scale[c] += isRow * (magnitude(variation[c]) + magnitude(rest));
    }
    return residual;
  }
};

template <int C>
void findResidual(const RowResiduals<C>& residuals, const Block<C>& r);

/// r = b - A x, for a regular matrix and an x with its ghosts. r may be b.
template <int C>
void findResidual(const Matrix<C>& A, const Block<C>& b, const Block<C>& x, const Block<C>& r) {
  findResidual<C>({A.view(), b, x, nullptr, 0, false, A.pattern().rows()}, r);
}

/// Computes r = b - A x and its size on OpenFOAM's scale,
///   sum |r| / (sum |A x - A m| + |b - A m|),  m the mean of x.
/// If A is singular, b first loses its mean, which no x could balance.
template <int C>
class Residual {
 public:
  explicit Residual(const Matrix<C>& matrix);

  /// Also updates the ghosts of x. If only its size is wanted, r may be empty.
  ResidualSize<C> compute(const Block<C>& b, const Block<C>& x, const Block<C>& r);

  /// The same without waiting. The totals stay on the device.
  ResidualTotals<C> queue(const Block<C>& b, const Block<C>& x, const Block<C>& r) const;

  /// Updates the ghosts of x, and takes the means if the matrix or the scale needs them.
  RowResiduals<C> ofRows(const Block<C>& b, const Block<C>& x, bool withScale) const;

  /// What the last compute() took off b.
  const Vec<double, C>& shift() const { return shift_; }

  /// The norm that rounding x alone may have left in the last residual.
  double noise(int c) const { return noise_[c]; }

  /// A bound on how far so many updates can part a recurred residual's norm from the true one, on
  /// the way from the last x to one of this 2-norm. Each rounds sum |D x|, which is at most |D|
  /// |x|.
  double rounding(int c, double sizeOfX, int updates) const {
    return std::sqrt(updates + 1.0) * (noise_[c] + 4 * DBL_EPSILON * sizeOfDiagonal_[c] * sizeOfX);
  }

 private:
  const Matrix<C>& matrix_;
  Totals<6 * C> totals_;
  Vec<double, C> noise_{};
  Vec<double, C> sizeOfDiagonal_{};
  Vec<double, C> shift_{};
};

/// `trace` is work space.
double meanDiagonal(const Matrix<1>& matrix, const Totals<1>& trace);

}  // namespace spindrift

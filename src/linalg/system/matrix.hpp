#pragma once

#include <string>

#include "linalg/system/pattern.hpp"
#include "parallel/device/memory.hpp"
#include "parallel/device/mixed.hpp"

namespace spindrift {

/// A matrix as kernels see it. Its C components share the off-diagonals and one pass over them.
template <int C>
struct MatrixView {
  Slices slices;
  PackedIndices columns;
  MixedArray offDiagonal;  ///< By slot.
  Block<C> diagonal;       ///< Never zero, also in padding rows.

  /// The sum over the neighbours N of a_N x_N.
  template <int N>
  SPINDRIFT_INLINE Vec<Pack<double, N>, C> neighbourSum(Lanes<N> rows, const Block<C>& x) const {
    Vec<Pack<double, N>, C> sum{};
    for (const Lanes<N> slot : slices.slots(rows)) {
      sum += load(offDiagonal, slot) * load(x, columns[slot]);
    }
    return sum;
  }

  template <int N>
  SPINDRIFT_INLINE Vec<Pack<double, N>, C> product(Lanes<N> rows, const Block<C>& x) const {
    return neighbourSum(rows, x) + scaled(load(x, rows), load(diagonal, rows));
  }

  double bytes() const { return bytesOf(slices.starts, columns, offDiagonal, diagonal); }
};

template <int C>
class Matrix {
 public:
  /// A `singular` matrix has the constants as its null space, as a closed domain's pressure has.
  /// The pattern must outlive the matrix. The diagonal is in double precision in any case.
  Matrix(const std::string& label, const Pattern& pattern, bool singular = false,
         Precision precision = Precision::Double)
      : pattern_(pattern),
        singular_(singular),
        view_{pattern.slices(), pattern.columns(),
              MixedArray(label, pattern.slotCount(), precision),
              allocate<Block<C>>(label, pattern.paddedRows())} {}

  /// A regular matrix in the memory of one with more components, which must not need its values
  /// meanwhile.
  template <int Other>
  explicit Matrix(const Matrix<Other>& lender)
      : pattern_(lender.pattern()),
        singular_(false),
        view_{pattern_.slices(), pattern_.columns(), lender.view().offDiagonal,
              Block<C>(lender.view().diagonal.data(), pattern_.paddedRows())} {
    static_assert(C < Other);
  }

  /// One component of a matrix, whose values it shares.
  template <int Other>
  Matrix(const Matrix<Other>& whole, int c)
      : pattern_(whole.pattern()),
        singular_(whole.singular()),
        view_{pattern_.slices(), pattern_.columns(), whole.view().offDiagonal,
              asBlock(component(whole.view().diagonal, c))} {}

  const Pattern& pattern() const { return pattern_; }
  bool singular() const { return singular_; }
  const MatrixView<C>& view() const { return view_; }

 private:
  const Pattern& pattern_;
  bool singular_;
  MatrixView<C> view_;
};

}  // namespace spindrift

#pragma once

#include "linalg/system/matrix.hpp"

namespace spindrift {

/// The transpose of a matrix whose pattern is symmetric. It is stored, as a transposed product
/// would need atomics and so would not repeat.
class Transpose {
 public:
  explicit Transpose(const Matrix<1>& original);

  /// Takes in the original's current values.
  void refresh() const;

  const Matrix<1>& matrix() const { return transposed_; }

 private:
  const Matrix<1>& original_;
  Matrix<1> transposed_;
  Array<Index> mirrors_;  // By slot: the one across the diagonal, or ~ its place in received_.
  Halo entries_;
  MixedArray received_;
};

}  // namespace spindrift

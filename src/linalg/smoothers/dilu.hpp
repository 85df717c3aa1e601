#pragma once

#include <vector>

#include "linalg/system/matrix.hpp"

namespace spindrift {

/// The diagonal of the incomplete factorisation (P + L) P^-1 (P + U) that has the matrix's own:
///   p_i = a_ii - sum over j < i of a_ij a_ji / p_j,
/// within each block of rows. It is exact on a line of cells, so it all but solves a layer of flat
/// ones. It serves a CPU's sweeps.
class DiluPivots {
 public:
  explicit DiluPivots(const Pattern& pattern);

  template <int C>
  void compute(const MatrixView<C>& A, const Block<C>& pivots) const {
    forEachTask("linalg::pivots", blocks_.count, [&](Index block) {
      const Index last = std::min((block + 1) * blocks_.size, paddedRows_);
      for (Lanes<1> row{block * blocks_.size}; row.first < last; ++row.first) {
        const Vec<double, C> diagonal = load(A.diagonal, row);
        Vec<double, C> pivot = diagonal;
        for (Index i = offsets_[row.first]; i < offsets_[row.first + 1]; ++i) {
          const Pair& pair = pairs_[i];
          const double product =
              load(A.offDiagonal, Lanes<1>{pair.lower}) * load(A.offDiagonal, Lanes<1>{pair.upper});
          for (int c = 0; c < C; ++c) pivot[c] -= product / pivots(pair.column, c);
        }
        // Without a dominant diagonal, a pivot may come to nothing.
        for (int c = 0; c < C; ++c)
          pivots(row.first, c) = pivot[c] / diagonal[c] > 1e-3 ? pivot[c] : diagonal[c];
      }
    });
  }

 private:
  struct Pair {
    Index column, lower, upper;  // The slots of a_ij and a_ji.
  };

  const RowBlocks& blocks_;
  Index paddedRows_;
  std::vector<Index> offsets_;
  std::vector<Pair> pairs_;
};

}  // namespace spindrift

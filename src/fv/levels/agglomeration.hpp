#pragma once

#include <memory>
#include <vector>

#include "fv/levels/transfer.hpp"

namespace spindrift {

/// A grid with a quarter or an eighth of another's cells, each merged from some of those. It serves
/// the same kernels, but has no non-orthogonal correction and no skewness.
struct Agglomeration {
  std::unique_ptr<Grid> grid;
  Transfer transfer;
  std::vector<Index> inputCellOfInputCell;
  std::vector<Index> boundaryFaceOfBoundaryFace;  ///< From the fine grid's to the coarse input's.
};

/// Cells of different `regions`, which are by input cell, stay apart. So many `merges` have led to
/// the fine grid already. That must outlive the result. All ranks call it.
Agglomeration agglomerate(const Grid& fine, const std::vector<Index>& regions, int merges);

}  // namespace spindrift

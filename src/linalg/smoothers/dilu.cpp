#include "linalg/smoothers/dilu.hpp"

namespace spindrift {

// A ghost is in neither triangle, even if it stands for a row of the block.
DiluPivots::DiluPivots(const Pattern& pattern)
    : blocks_(pattern.rowBlocks()), paddedRows_(pattern.paddedRows()), offsets_(1) {
  const UsedSlots used = pattern.usedSlots();
  const std::vector<Index> starts = used.offsets(), slots = used.listed(starts);
  const std::vector<Index> columns = pattern.columns().unpacked();
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (Index i = starts[row]; i < starts[row + 1]; ++i) {
      const Index column = columns[slots[i]];
      if (column >= row || column < row - row % blocks_.size) continue;
      const auto last = slots.begin() + starts[column + 1];
      const auto upper = std::find_if(slots.begin() + starts[column], last,
                                      [&](Index slot) { return columns[slot] == row; });
      if (upper != last) pairs_.push_back({column, slots[i], *upper});
    }
    offsets_.push_back(static_cast<Index>(pairs_.size()));
  }
  offsets_.resize(paddedRows_ + 1, offsets_.back());
}

}  // namespace spindrift

#pragma once

// Sliced ELLPACK (SELL-C; Kreutzer et al. 2014). Rows are cut into slices of `sliceWidth`. Slot k
// of a row is first(row) + k * sliceWidth, so the lanes of a pack or a warp read side by side.

#include <vector>

#include "parallel/device/pack.hpp"

namespace spindrift {

/// The slots of N rows, one column of the slice at a time.
template <int N>
struct SlotRange {
  Index position;
  Index limit;

  SPINDRIFT_INLINE SlotRange begin() const { return *this; }
  SPINDRIFT_INLINE SlotRange end() const { return *this; }
  SPINDRIFT_INLINE bool operator!=(const SlotRange& /*end*/) const { return position < limit; }
  SPINDRIFT_INLINE void operator++() { position += sliceWidth; }
  SPINDRIFT_INLINE Lanes<N> operator*() const { return {position}; }
};

struct Slices {
  Array<Index> starts;  ///< Each slice's first slot, then the number of slots.

  template <int N>
  SPINDRIFT_INLINE SlotRange<N> slots(Lanes<N> rows) const {
    const auto row = static_cast<unsigned>(rows.first);
    const unsigned slice = row / sliceWidth;
    return {starts(slice) + static_cast<Index>(row % sliceWidth), starts(slice + 1)};
  }
};

/// Lists of indices on the host, in compressed rows.
struct HostGraph {
  std::vector<Index> offsets = {0};
  std::vector<Index> columns;

  Index rows() const { return static_cast<Index>(offsets.size()) - 1; }
  std::vector<Index> rowLengths() const;
};

/// Groups the items 0, 1, ... by their key, in order. Items with a negative key are left out.
HostGraph groupByKey(const std::vector<Index>& keys, Index keyCount);

struct SlotAssignment {
  std::vector<Index> starts;   ///< As in Slices.
  std::vector<Index> entries;  ///< By slot: the graph's entry that it holds, or -1 for padding.
};

/// Gives every entry a slot. Where the rows of a slice reach their columns by the same few offsets,
/// each offset gets its own column of slots, whose indices then form a run.
SlotAssignment assignSlots(const HostGraph& graph);

/// Calls visit(slot) for a row's slots.
template <class Visit>
void visitSlotsOfRow(const std::vector<Index>& starts, Index row, const Visit& visit) {
  const Index slice = row / sliceWidth;
  for (Index slot = starts[slice] + row % sliceWidth; slot < starts[slice + 1]; slot += sliceWidth)
    visit(slot);
}

/// Calls visit(row, slot) for every slot, row by row.
template <class Visit>
void visitSlots(const std::vector<Index>& starts, Index rows, const Visit& visit) {
  for (Index row = 0; row < rows; ++row)
    visitSlotsOfRow(starts, row, [&](Index slot) { visit(row, slot); });
}

}  // namespace spindrift

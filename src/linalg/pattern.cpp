#include "linalg/pattern.hpp"

#include <utility>

#include "device/memory.hpp"

namespace spindrift {

Pattern::Pattern(Index rows, const std::vector<Index>& sliceStarts,
                 const std::vector<Index>& columns, Halo halo)
    : rows_(rows),
      globalRows_(halo.plan().ranks.sum<GlobalIndex>(rows)),
      slices_{toDevice("linalg::sliceStarts", sliceStarts)},
      columns_("linalg::columns", columns, roundUpToSlice(rows)),
      used_(columns.size()),
      halo_(std::move(halo)) {
  for (std::size_t slot = 0; slot < columns.size(); ++slot) {
    used_[slot] = columns[slot] != PackedIndices::any;
  }
}

Pattern::HostEntries Pattern::hostEntries() const {
  const std::vector<Index> columns = columns_.unpacked();
  std::vector<Index> sources = halo_.sources();
  for (Index ghost = 0; ghost < halo_.plan().ghostCount(); ++ghost)
    sources.push_back(rows_ + ghost);
  HostEntries entries;
  HostGraph& graph = entries.graph;
  graph.offsets.assign(rows_ + 1, 0);
  graph.columns.reserve(columns.size());
  entries.slots.reserve(columns.size());
  visitSlots(toHost(slices_.starts), rows_, [&](Index row, Index slot) {
    if (!used_[slot]) return;
    const Index column = columns[slot];
    graph.columns.push_back(column < rows_ ? column : sources[column - paddedRows()]);
    entries.slots.push_back(slot);
    ++graph.offsets[row + 1];
  });
  for (Index row = 0; row < rows_; ++row) graph.offsets[row + 1] += graph.offsets[row];
  return entries;
}

const RowBlocks& Pattern::rowBlocks() const {
  if (rowBlocks_) return *rowBlocks_;
  std::vector<Index> columns = columns_.unpacked();
  for (std::size_t slot = 0; slot < columns.size(); ++slot) {
    if (!used_[slot]) columns[slot] = PackedIndices::any;
  }
  return rowBlocks_.emplace(rows_, toHost(slices_.starts), columns);
}

}  // namespace spindrift

#include "parallel/device/slices.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/core/errors.hpp"
#include "base/core/threads.hpp"

namespace spindrift {
namespace {

struct RowSpan {
  Index first;
  Index last;
};

RowSpan rowsOfSlice(const HostGraph& graph, Index slice) {
  return {slice * sliceWidth, std::min((slice + 1) * sliceWidth, graph.rows())};
}

// The sorted offsets from the rows to their columns, or none if there are more than `width`.
// Columns beyond the rows (ghosts, boundary values) follow no offset.
void findSharedOffsets(const HostGraph& graph, RowSpan rows, std::size_t width,
                       std::vector<Index>& offsets) {
  offsets.clear();
  for (Index row = rows.first; row < rows.last; ++row) {
    for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
      if (graph.columns[entry] >= graph.rows()) continue;
      const Index offset = graph.columns[entry] - row;
      if (std::find(offsets.begin(), offsets.end(), offset) != offsets.end()) continue;
      if (offsets.size() == width) return offsets.clear();
      offsets.push_back(offset);
    }
  }
  std::sort(offsets.begin(), offsets.end());
}

// Entries go to their offset's slot; the others fill the holes in the order of their columns.
void placeRow(const HostGraph& graph, Index row, const std::vector<Index>& offsets, Index* slots,
              std::vector<Index>& others) {
  others.clear();
  for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
    const auto found = std::find(offsets.begin(), offsets.end(), graph.columns[entry] - row);
    const auto slot = (found - offsets.begin()) * sliceWidth;
    if (found != offsets.end() && slots[slot] < 0) {
      slots[slot] = entry;
    } else {
      others.push_back(entry);
    }
  }
  std::sort(others.begin(), others.end(), [&](Index a, Index b) {
    return std::pair(graph.columns[a], a) < std::pair(graph.columns[b], b);
  });
  for (const Index entry : others) {
    while (*slots >= 0) slots += sliceWidth;
    *slots = entry;
  }
}

}  // namespace

std::vector<Index> HostGraph::rowLengths() const {
  std::vector<Index> lengths(rows());
  for (Index row = 0; row < rows(); ++row) lengths[row] = offsets[row + 1] - offsets[row];
  return lengths;
}

HostGraph groupByKey(const std::vector<Index>& keys, Index keyCount) {
  HostGraph groups;
  std::vector<Index>& offsets = groups.offsets = largeVector<Index>(keyCount + 2);
  forEachShare(keyCount, [&](const Share share) {
    for (const Index key : keys) {
      if (share.has(key)) ++offsets[key + 2];
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  groups.columns = largeVector<Index>(offsets.back());
  forEachShare(keyCount, [&](const Share share) {
    for (std::size_t item = 0; item < keys.size(); ++item) {
      if (share.has(keys[item]))
        groups.columns[offsets[keys[item] + 1]++] = static_cast<Index>(item);
    }
  });
  groups.offsets.pop_back();
  return groups;
}

SlotAssignment assignSlots(const HostGraph& graph) {
  const Index sliceCount = roundUpToSlice(graph.rows()) / sliceWidth;
  SlotAssignment result;
  result.starts.assign(sliceCount + 1, 0);
  for (Index slice = 0; slice < sliceCount; ++slice) {
    const RowSpan rows = rowsOfSlice(graph, slice);
    GlobalIndex width = 0;
    for (Index row = rows.first; row < rows.last; ++row) {
      width = std::max<GlobalIndex>(width, graph.offsets[row + 1] - graph.offsets[row]);
    }
    const GlobalIndex end = result.starts[slice] + width * sliceWidth;
    if (end > std::numeric_limits<Index>::max() - sliceWidth) {
      throw InputError({}, "the mesh is too large for one rank: it has over 2^31 cell faces");
    }
    result.starts[slice + 1] = static_cast<Index>(end);
  }

  result.entries = largeVector<Index>(result.starts.back(), -1);
  const auto placeSlices = [&](std::size_t first, std::size_t last) {
    std::vector<Index> offsets, others;
    for (auto slice = static_cast<Index>(first); slice < static_cast<Index>(last); ++slice) {
      const RowSpan rows = rowsOfSlice(graph, slice);
      const Index width = (result.starts[slice + 1] - result.starts[slice]) / sliceWidth;
      if (width == 0) continue;
      findSharedOffsets(graph, rows, width, offsets);
      for (Index row = rows.first; row < rows.last; ++row) {
        placeRow(graph, row, offsets, &result.entries[result.starts[slice] + row - rows.first],
                 others);
      }
    }
  };
  forEachStretch(sliceCount, placeSlices, stretchLength / sliceWidth);
  return result;
}

}  // namespace spindrift

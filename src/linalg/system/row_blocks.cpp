#include "linalg/system/row_blocks.hpp"

#include <optional>

#include "parallel/device/memory.hpp"

namespace spindrift {
namespace {

struct TriangleFinder {
  Index rows, blockSize;
  const std::vector<Index>& sliceStarts;
  const std::vector<Index>& columns;
  int side;  // -1 below the diagonal, and 1 above it.

  std::vector<Index> blockStarts = tabulate<Index>(sliceStarts.size(), [this](Index slice) {
    return slice * sliceWidth / blockSize * blockSize;
  });

  bool isInBlock(Index slice, Index column) const {
    const Index first = blockStarts[slice];
    return column >= first && column < std::min(first + blockSize, rows);
  }

  // 0 unless the slot holds an entry of the triangle.
  Index distanceAt(Index slice, Index slot) const {
    const Index distance = side * (columns[slot] - slice * sliceWidth - slot % sliceWidth);
    return distance > 0 && isInBlock(slice, columns[slot]) ? distance : 0;
  }

  // Of the column of slots that starts at `first`.
  std::optional<Index> regularDistance(Index slice, Index first) const {
    Index distance = 0;
    for (Index slot = first; slot < first + sliceWidth; ++slot)
      distance = std::max(distance, distanceAt(slice, slot));
    if (distance == 0) return 0;
    for (Index slot = first; slot < first + sliceWidth; ++slot) {
      if (columns[slot] >= 0 && distanceAt(slice, slot) != distance) return std::nullopt;
    }
    const Index reached = slice * sliceWidth + side * distance;
    const bool isRun = distance >= doubleLanes && isInBlock(slice, reached) &&
                       isInBlock(slice, reached + sliceWidth - 1);
    return distance == 1 || isRun ? std::optional(distance) : std::nullopt;
  }

  MatrixTriangle::Window windowOf(Index slice) const {
    Index first = sliceStarts[slice], last = sliceStarts[slice + 1];
    while (first < last && distanceAt(slice, first) == 0) ++first;
    while (first < last && distanceAt(slice, last - 1) == 0) --last;
    MatrixTriangle::Window window{first - first % sliceWidth, roundUpToSlice(last)};
    for (Index slot = window.first; window.isRegular && slot < window.last; slot += sliceWidth)
      window.isRegular = regularDistance(slice, slot).has_value();
    return window;
  }

  MatrixTriangle find() const {
    const Index slices = roundUpToSlice(rows) / sliceWidth;
    MatrixTriangle triangle;
    triangle.windows =
        tabulate<MatrixTriangle::Window>(slices, [&](Index slice) { return windowOf(slice); });
    Index count = 0;
    for (MatrixTriangle::Window& window : triangle.windows) {
      window.listed = count;
      count += (window.last - window.first) / (window.isRegular ? sliceWidth : 1);
    }
    triangle.list = largeVector<Index>(count);
    forEachIndex(slices, [&](Index slice) {
      const auto [first, last, listed, isRegular] = triangle.windows[slice];
      Index* item = triangle.list.data() + listed;
      for (Index slot = first; slot < last; slot += isRegular ? sliceWidth : 1) {
        *item++ = isRegular                     ? regularDistance(slice, slot).value_or(0)
                  : distanceAt(slice, slot) > 0 ? columns[slot]
                                                : roundUpToSlice(rows);
      }
    });
    return triangle;
  }
};

}  // namespace

RowBlocks::RowBlocks(Index rows, const std::vector<Index>& sliceStarts,
                     const std::vector<Index>& columns)
    : size(roundUpToSlice(rows / detail::partsFor(rows, rows < detail::leastRowsToShare) + 1)),
      count((rows + size - 1) / size),
      lower(TriangleFinder{rows, size, sliceStarts, columns, -1}.find()),
      upper(TriangleFinder{rows, size, sliceStarts, columns, 1}.find()) {}

}  // namespace spindrift

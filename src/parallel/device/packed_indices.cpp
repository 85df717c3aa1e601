#include "parallel/device/packed_indices.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "parallel/device/memory.hpp"

namespace spindrift {
namespace {

std::optional<Index> startOfRun(const Index* group, Index anyLimit) {
  int known = 0;
  while (known < sliceWidth && group[known] == PackedIndices::any) ++known;
  const Index start = known < sliceWidth ? group[known] - known : 0;
  if (start < 0) return std::nullopt;
  for (int lane = 0; lane < sliceWidth; ++lane) {
    const bool fits =
        group[lane] == PackedIndices::any ? start + lane < anyLimit : group[lane] == start + lane;
    if (!fits) return std::nullopt;
  }
  return start;
}

}  // namespace

PackedIndices::PackedIndices(const std::string& label, const std::vector<Index>& indices,
                             Index anyLimit) {
  std::vector<Index> codes = tabulate<Index>(indices.size() / sliceWidth, [&](Index group) {
    return startOfRun(&indices[group * sliceWidth], anyLimit).value_or(-1);
  });
  Index listed = 0;
  for (Index& code : codes) {
    if (code < 0) code = ~std::exchange(listed, listed + sliceWidth);
  }
  hasRuns_ = 2 * static_cast<std::size_t>(listed) <= indices.size();
  std::vector<Index> lists = largeVector<Index>(hasRuns_ ? listed : indices.size());
  forEachIndex(codes.size(), [&](Index group) {
    if (hasRuns_ && codes[group] >= 0) return;
    Index* const list = &lists[hasRuns_ ? ~codes[group] : group * sliceWidth];
    for (int lane = 0; lane < sliceWidth; ++lane)
      list[lane] = std::max(indices[group * sliceWidth + lane], 0);
  });
  if (!hasRuns_) codes.clear();
  codes_ = toDevice(label, codes);
  lists_ = toDevice(label, lists);
}

std::vector<Index> PackedIndices::unpacked() const {
  std::vector<Index> lists = toHost(lists_);
  if (!hasRuns_) return lists;
  const std::vector<Index> codes = toHost(codes_);
  return tabulate<Index>(codes.size() * sliceWidth, [&](Index at) {
    const Index code = codes[at / sliceWidth], lane = at % sliceWidth;
    return code >= 0 ? code + lane : lists[~code + lane];
  });
}

double PackedIndices::runShare() const {
  if (!hasRuns_) return 0;
  return 1 - static_cast<double>(lists_.size()) / static_cast<double>(codes_.size() * sliceWidth);
}

}  // namespace spindrift

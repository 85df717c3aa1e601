#pragma once

#include <string>
#include <vector>

#include "parallel/device/footprint.hpp"
#include "parallel/device/pack.hpp"

namespace spindrift {

/// An index array that stores only the first of each slice-wide run of consecutive indices. Runs
/// cost an eighth of the traffic or less, and turn gathers into plain loads. Where runs are
/// the exception they are not looked for, as a branch that cannot be foreseen costs more than they
/// save.
class PackedIndices {
 public:
  /// An entry whose value does not matter, because whatever it fetches is multiplied by zero.
  static constexpr Index any = -1;

  PackedIndices() = default;

  /// The size is a multiple of the slice width. An `any` becomes some index below `anyLimit`.
  PackedIndices(const std::string& label, const std::vector<Index>& indices, Index anyLimit);

  template <int N>
  SPINDRIFT_INLINE Gather<N> operator[](Lanes<N> at) const {
    if (!hasRuns_) {
      if (N > 1) prefetch(&lists_(at.first), 2 * streamLead);
      return {0, &lists_(at.first)};
    }
    const auto position = static_cast<unsigned>(at.first);
    const Index code = codes_(position / sliceWidth);
    const auto lane = static_cast<Index>(position % sliceWidth);
    if (code >= 0) return {code + lane, nullptr};
    return {0, &lists_(~code + lane)};
  }

  SPINDRIFT_INLINE Index operator()(Index at) const { return indexOf((*this)[Lanes<1>{at}]); }

  std::vector<Index> unpacked() const;
  double bytes() const { return bytesOf(codes_, lists_); }

  /// The share of the indices that lie in runs.
  double runShare() const;

 private:
  Array<Index> codes_;  // A run's first index, or the complement of a place in lists_.
  Array<Index> lists_;
  bool hasRuns_ = true;
};

}  // namespace spindrift

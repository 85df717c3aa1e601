#pragma once

// The host's threads, for set-up. No result depends on their number.

#include <cstddef>
#include <functional>
#include <future>
#include <numeric>
#include <vector>

#include "base/core/large_vector.hpp"
#include "base/core/types.hpp"

namespace spindrift {

/// There is one until this is called, and always for a loop that another thread starts. Each new
/// thread first calls `enter`.
void setSetUpThreads(int count, std::function<void()> enter = {});
int setUpThreads();

/// From now on the caller's loops take threads that exist already, which would otherwise compete
/// with new ones for the cores. run(work) calls work on each of them. Null ends that.
void lendThreads(void (*run)(const std::function<void()>&));

namespace detail {
void enterThread(int count);
}

/// Starts `work` on a new thread, whose own loops have as many threads as the caller's.
template <class Work>
auto inBackground(Work work) {
  return std::async(std::launch::async, [count = setUpThreads(), work = std::move(work)]() mutable {
    detail::enterThread(count);
    return work();
  });
}

/// A whole number of words of a std::vector<bool>, so that stretches can set one together.
inline constexpr std::size_t stretchLength = 4096;

/// Calls work(first, last) for stretches that together cover the indices below `count`, on all
/// threads. It rethrows what work throws.
void forEachStretch(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work,
                    std::size_t length = stretchLength);

template <class Work>
void forEachIndex(std::size_t count, const Work& work, std::size_t length = stretchLength) {
  const auto overStretch = [&](std::size_t first, std::size_t last) {
    for (auto i = static_cast<Index>(first); i < static_cast<Index>(last); ++i) work(i);
  };
  forEachStretch(count, overStretch, length);
}

/// Some consecutive keys, such as cells, that only one thread writes to.
struct Share {
  Index first, last;

  bool has(Index key) const { return key >= first && key < last; }
};

/// For a loop that scatters: each thread goes through all items, and takes those whose key is in
/// its share. Every key then meets its items in their order.
void forEachShare(Index keys, const std::function<void(Share)>& work);

/// The results of work(first, last) for each stretch, in order.
template <class Work>
auto byStretch(std::size_t count, const Work& work, std::size_t length = stretchLength) {
  std::vector<decltype(work(Index{}, Index{}))> results((count + length - 1) / length);
  const auto keep = [&](std::size_t first, std::size_t last) {
    results[first / length] = work(static_cast<Index>(first), static_cast<Index>(last));
  };
  forEachStretch(count, keep, length);
  return results;
}

/// The indices below `count` that pass a test, rising.
template <class Test>
std::vector<Index> findAll(std::size_t count, const Test& test) {
  const auto findIn = [&](Index first, Index last) {
    std::vector<Index> found;
    for (Index i = first; i < last; ++i) {
      if (test(i)) found.push_back(i);
    }
    return found;
  };
  std::vector<Index> all;
  for (const std::vector<Index>& some : byStretch(count, findIn))
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

/// The sum of valueAt(i), added up by stretches.
template <class T, class ValueAt>
T sumOver(std::size_t count, const ValueAt& valueAt) {
  const std::vector<T> sums = byStretch(count, [&](Index first, Index last) {
    T sum{};
    for (Index i = first; i < last; ++i) sum += valueAt(i);
    return sum;
  });
  return std::accumulate(sums.begin(), sums.end(), T{});
}

/// valueAt(i) for the indices below `count`.
template <class T, class ValueAt>
std::vector<T> tabulate(std::size_t count, const ValueAt& valueAt) {
  std::vector<T> values = largeVector<T>(count);
  forEachIndex(count, [&](Index i) { values[i] = valueAt(i); });
  return values;
}

/// Where each of some lists starts if they are joined, and then where the last ends.
template <class SizeOf>
std::vector<Index> offsetsOf(std::size_t lists, const SizeOf& sizeOf,
                             std::size_t length = stretchLength) {
  std::vector<Index> offsets = largeVector<Index>(lists + 1);
  forEachIndex(
      lists, [&](Index i) { offsets[i + 1] = sizeOf(i); }, length);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

}  // namespace spindrift

#pragma once

// Arrays whose precision is chosen when they are made. Kernels load and store doubles either way,
// so one kernel serves both, and all its sums and differences are in double precision.

#include "base/core/precision.hpp"
#include "parallel/device/footprint.hpp"
#include "parallel/device/memory.hpp"

namespace spindrift {

/// At most one of its two views has any values.
template <class Wide, class Narrow>
struct Mixed {
  Mixed() = default;
  Mixed(const Wide& values) : wide(values) {}
  explicit Mixed(const Narrow& values) : narrow(values) {}

  /// Zeroed.
  Mixed(const std::string& label, Index count, Precision precision)
      : Mixed(precision == Precision::Mixed ? Mixed(allocate<Narrow>(label, count))
                                            : Mixed(allocate<Wide>(label, count))) {}

  SPINDRIFT_INLINE bool isSingle() const { return narrow.extent(0) > 0; }
  SPINDRIFT_INLINE std::size_t size() const { return wide.size() + narrow.size(); }
  Precision precision() const { return isSingle() ? Precision::Mixed : Precision::Double; }
  double bytes() const { return bytesOf(wide, narrow); }

  /// As it would come back from this array.
  template <int N>
  SPINDRIFT_INLINE Pack<double, N> rounded(const Pack<double, N>& value) const {
    if (!isSingle()) return value;
    Pack<float, N> stored = convert<float, N>(value);
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
    // Otherwise g++ 12 drops both conversions of a pack.
    asm("" : "+m"(stored));
#endif
    return convert<double, N>(stored);
  }

  Wide wide;
  Narrow narrow;
};

using MixedArray = Mixed<Array<double>, Array<float>>;

template <int C>
using MixedBlock = Mixed<Block<C>, BlockOf<float, C>>;

template <template <int> class Indices, int N>
SPINDRIFT_INLINE Pack<double, N> load(const MixedArray& array, Indices<N> at) {
  return array.isSingle() ? convert<double, N>(load(array.narrow, at)) : load(array.wide, at);
}

template <int C, template <int> class Indices, int N>
SPINDRIFT_INLINE Vec<Pack<double, N>, C> load(const MixedBlock<C>& block, Indices<N> at) {
  if (!block.isSingle()) return load(block.wide, at);
  const Vec<Pack<float, N>, C> stored = load(block.narrow, at);
  Vec<Pack<double, N>, C> value;
  for (int c = 0; c < C; ++c) value[c] = convert<double, N>(stored[c]);
  return value;
}

template <int N>
SPINDRIFT_INLINE void store(const MixedArray& array, Lanes<N> at, const Pack<double, N>& value) {
  if (!array.isSingle()) return store(array.wide, at, value);
  store(array.narrow, at, convert<float, N>(value));
}

template <int C, int N>
SPINDRIFT_INLINE void store(const MixedBlock<C>& block, Lanes<N> at,
                            const Vec<Pack<double, N>, C>& value) {
  if (!block.isSingle()) return store(block.wide, at, value);
  for (int c = 0; c < C; ++c)
    detail::write<N>(&block.narrow(at.first, c), convert<float, N>(value[c]));
}

template <class Wide, class Narrow>
std::vector<double> toHost(const Mixed<Wide, Narrow>& values) {
  if (!values.isSingle()) return toHost(values.wide);
  const std::vector<float> stored = toHost(values.narrow);
  return tabulate<double>(stored.size(), [&](std::size_t i) { return stored[i]; });
}

}  // namespace spindrift

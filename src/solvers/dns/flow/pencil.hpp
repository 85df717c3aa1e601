#pragma once

#include "parallel/device/launch.hpp"

namespace spindrift::dns {

/// The points along x that one call of a kernel takes: a register's worth, or one on a GPU.
#ifdef __AVX512F__
inline constexpr int lineLanes = runsOnHost ? 8 : 1;
#else
inline constexpr int lineLanes = runsOnHost ? vectorBytes / 8 : 1;
#endif

/// The lines that are swept side by side. A CPU takes a whole cache line of each row, whatever its
/// registers: several of them also hide the latency of a sweep's recurrence.
inline constexpr int bundleLines = runsOnHost ? 8 : 1;

using Values = Pack<double, lineLanes>;

SPINDRIFT_INLINE Values valuesAt(const double* address) {
  return *reinterpret_cast<const detail::PackOf<double, lineLanes>::InMemory*>(address);
}

SPINDRIFT_INLINE void putValues(double* address, const Values& values) {
  *reinterpret_cast<detail::PackOf<double, lineLanes>::InMemory*>(address) = values;
}

SPINDRIFT_INLINE Index roundUp(Index count, Index unit) { return (count + unit - 1) / unit * unit; }

using Counts = Vec<Index, 3>;

/// Where a rank keeps its part of a field, with x fastest. The padding holds whole registers and a
/// real FFT's last wave. Kernels compute on it too, so it may hold anything, and sums leave it out.
struct Pencil {
  Counts count = {};
  Counts stride = {};

  Pencil() = default;
  /// Rows and planes take an odd number of cache lines, which spreads a line over a cache's sets.
  explicit Pencil(const Counts& points) : count(points) {
    const Index pitch = 8 * ((points[0] + 9) / 8 | 1);
    stride = {1, pitch, pitch * (roundUp(points[1], bundleLines) | 1)};
  }

  /// The same points with y slowest, so that all lines along y lie at even distances.
  Pencil withYSlowest() const {
    Pencil other = *this;
    other.stride = {1, stride[1] * (count[2] + 1), stride[1]};
    return other;
  }

  Index size() const {
    return stride[2] >= stride[1] ? stride[2] * count[2] : stride[1] * count[1];
  }
  SPINDRIFT_INLINE Index at(Index i, Index j, Index k) const {
    return i + j * stride[1] + k * stride[2];
  }
};

}  // namespace spindrift::dns

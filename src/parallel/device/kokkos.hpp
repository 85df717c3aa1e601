#pragma once

// Kokkos, and the few names that differ between its versions and back ends.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <type_traits>

#include "base/core/types.hpp"

#define SPINDRIFT_KOKKOS_3 (KOKKOS_VERSION < 40000)

namespace spindrift {

using ExecSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecSpace::memory_space;

/// What a reduction's join takes pointers to.
using JoinedValue = std::conditional_t<SPINDRIFT_KOKKOS_3, volatile double, double>;

/// Whether the CPU plays a GPU, by way of parallel/emulator.
#ifdef SPINDRIFT_EMULATE_GPU
inline constexpr bool isEmulated = true;
#else
inline constexpr bool isEmulated = false;
#endif
inline constexpr bool runsOnHost = std::is_same_v<MemorySpace, Kokkos::HostSpace> && !isEmulated;

/// Rows whose slots are interleaved: a vector register of floats, or a warp. On CPUs 8 rows are
/// faster than 1 or 32, on hexahedra and on polyhedra.
#ifdef SPINDRIFT_SLICE_WIDTH
inline constexpr int sliceWidth = SPINDRIFT_SLICE_WIDTH;
#else
inline constexpr int sliceWidth = runsOnHost ? 8 : 32;
#endif

#ifdef __AVX__
inline constexpr int vectorBytes = 32;
#else
inline constexpr int vectorBytes = 16;
#endif

/// How many rows one call of a kernel handles: a register's worth on a CPU, one on a GPU.
inline constexpr int doubleLanes = runsOnHost ? std::min(sliceWidth, vectorBytes / 8) : 1;
inline constexpr int floatLanes = runsOnHost ? std::min(sliceWidth, vectorBytes / 4) : 1;
template <class T>
inline constexpr int lanesOf = std::is_same_v<T, float> ? floatLanes : doubleLanes;

constexpr Index roundUpToSlice(Index count) {
  return (count + sliceWidth - 1) / sliceWidth * sliceWidth;
}

template <class T>
using Array = Kokkos::View<T*, Kokkos::LayoutLeft, MemorySpace>;

/// C components for each cell or face, each component contiguous.
template <class T, int C>
using BlockOf = Kokkos::View<T* [C], Kokkos::LayoutLeft, MemorySpace>;

template <int C>
using Block = BlockOf<double, C>;

/// Of an Array or a Block.
template <class View>
inline constexpr std::size_t componentCount =
    std::max<std::size_t>(std::extent_v<typename View::data_type>, 1);

/// One component of a block, valid while the block lives.
template <class BlockView>
Array<double> component(const BlockView& block, int c = 0) {
  return Array<double>(block.data() + c * block.extent(0), block.extent(0));
}

/// The reverse, valid while the array lives.
inline Block<1> asBlock(const Array<double>& array) { return Block<1>(array.data(), array.size()); }

}  // namespace spindrift

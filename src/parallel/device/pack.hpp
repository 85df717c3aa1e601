#pragma once

// Kernels are written once, on packs: the values of N neighbouring rows. On a CPU a pack is a
// vector register; on a GPU N is 1 and a pack is a plain number. Arithmetic, comparisons and ?:
// mean the same for both.

#include <cstdint>
#include <utility>

#include "base/core/vec.hpp"
#include "parallel/device/kokkos.hpp"

namespace spindrift {

namespace detail {

template <class T, int N>
struct PackOf {
  // NOLINTBEGIN(modernize-use-using): an alias would drop the attributes.
  typedef T Type __attribute__((vector_size(N * sizeof(T))));
  typedef T InMemory __attribute__((vector_size(N * sizeof(T)), aligned(sizeof(T))));
  // NOLINTEND(modernize-use-using)
};

template <class T>
struct PackOf<T, 1> {
  using Type = T;
  using InMemory = T;
};

}  // namespace detail

template <class T, int N>
using Pack = typename detail::PackOf<T, N>::Type;

/// N consecutive indices.
template <int N>
struct Lanes {
  Index first;
};

/// N arbitrary indices: those in `list`, or consecutive from `first` if there is no list.
template <int N>
struct Gather {
  Index first;
  const Index* list;
};

SPINDRIFT_INLINE Index indexOf(Lanes<1> at) { return at.first; }
SPINDRIFT_INLINE Index indexOf(Gather<1> at) { return at.list == nullptr ? at.first : *at.list; }

using Rows = Lanes<doubleLanes>;
using Real = Pack<double, doubleLanes>;
using FloatRows = Lanes<floatLanes>;
using Float = Pack<float, floatLanes>;

/// Asks a CPU for the memory `bytes` beyond an address, which need not exist. Its own prefetchers
/// lose track of accesses that only drift one way.
SPINDRIFT_INLINE void prefetch([[maybe_unused]] const void* address, [[maybe_unused]] int bytes) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array.
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::intptr_t>(address) + bytes));
#endif
}

/// A kernel streams through more arrays than a CPU's prefetchers follow. So each load or store asks
/// for what lies this many bytes on.
inline constexpr int streamLead = 512;

namespace detail {

template <int N, class T>
SPINDRIFT_INLINE Pack<T, N> read(const T* address) {
  if (N > 1) prefetch(address, streamLead);
  return *reinterpret_cast<const typename PackOf<T, N>::InMemory*>(address);
}

template <int N, class T>
SPINDRIFT_INLINE void write(T* address, const Pack<T, N>& value) {
  if (N > 1) prefetch(address, streamLead);
  *reinterpret_cast<typename PackOf<T, N>::InMemory*>(address) = value;
}

// Later rows gather from later places, as neighbours are numbered close together.
template <class T, int... Lane>
SPINDRIFT_INLINE Pack<T, sizeof...(Lane)> gather(const T* values, const Index* list,
                                                 std::integer_sequence<int, Lane...>) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  // Keeps the compiler from adding a component's offset to each lane's index.
  asm("" : "+r"(values));
#endif
  prefetch(values + list[0], streamLead);
  return Pack<T, sizeof...(Lane)>{values[list[Lane]]...};
}

template <int... Lane>
SPINDRIFT_INLINE Pack<Index, sizeof...(Lane)> countFrom(Index first,
                                                        std::integer_sequence<int, Lane...>) {
  return first + Pack<Index, sizeof...(Lane)>{Lane...};
}

}  // namespace detail

template <class T, int N>
SPINDRIFT_INLINE Pack<T, N> load(const Array<T>& array, Lanes<N> at) {
  return detail::read<N>(&array(at.first));
}

template <class T, int N>
SPINDRIFT_INLINE Pack<T, N> load(const Array<T>& array, Gather<N> at) {
  if (at.list == nullptr) return load(array, Lanes<N>{at.first});
  return detail::gather(array.data(), at.list, std::make_integer_sequence<int, N>{});
}

template <int C, class T, int N>
SPINDRIFT_INLINE Vec<Pack<T, N>, C> load(const BlockOf<T, C>& block, Lanes<N> at) {
  Vec<Pack<T, N>, C> value;
  for (int c = 0; c < C; ++c) value[c] = detail::read<N>(&block(at.first, c));
  return value;
}

template <int C, class T, int N>
SPINDRIFT_INLINE Vec<Pack<T, N>, C> load(const BlockOf<T, C>& block, Gather<N> at) {
  if (at.list == nullptr) return load<C>(block, Lanes<N>{at.first});
  Vec<Pack<T, N>, C> value;
  for (int c = 0; c < C; ++c) {
    value[c] = detail::gather(&block(0, c), at.list, std::make_integer_sequence<int, N>{});
  }
  return value;
}

/// From an array that starts at `values`.
template <class T, int N>
SPINDRIFT_INLINE Pack<T, N> loadFrom(const T* values, Gather<N> at) {
  if (at.list == nullptr) return detail::read<N>(values + at.first);
  return detail::gather(values, at.list, std::make_integer_sequence<int, N>{});
}

/// Two scalars, read as the components of one field.
struct BlockPair {
  Block<1> first, second;
};

template <template <int> class Indices, int N>
SPINDRIFT_INLINE Vec<Pack<double, N>, 2> load(const BlockPair& pair, Indices<N> at) {
  return {load(pair.first, at)[0], load(pair.second, at)[0]};
}

template <class T, int N>
SPINDRIFT_INLINE void store(const Array<T>& array, Lanes<N> at, const Pack<T, N>& value) {
  detail::write<N>(&array(at.first), value);
}

template <int C, int N>
SPINDRIFT_INLINE void store(const Block<C>& block, Lanes<N> at,
                            const Vec<Pack<double, N>, C>& value) {
  for (int c = 0; c < C; ++c) detail::write<N>(&block(at.first, c), value[c]);
}

/// Each lane converted to T.
template <class T, int N, class From>
SPINDRIFT_INLINE Pack<T, N> convert(const From& value) {
  if constexpr (N == 1) {
    return static_cast<T>(value);
  } else {
    Pack<T, N> result{};
    for (int lane = 0; lane < N; ++lane) result[lane] = static_cast<T>(value[lane]);
    return result;
  }
}

/// The indices as numbers, so that comparing them gives a mask that can choose between doubles.
template <int N>
SPINDRIFT_INLINE Pack<double, N> numbers(Lanes<N> at) {
  return convert<double, N>(detail::countFrom(at.first, std::make_integer_sequence<int, N>{}));
}

template <int N>
SPINDRIFT_INLINE Pack<double, N> numbers(Gather<N> at) {
  if (at.list == nullptr) return numbers(Lanes<N>{at.first});
  return convert<double, N>(detail::read<N>(at.list));
}

/// The same as `below`, in any precision.
template <class T, int N>
SPINDRIFT_INLINE Pack<T, N> onesBelow(Lanes<N> at, Index limit) {
  const Pack<T, N> zero{};
  const auto lanes = convert<T, N>(detail::countFrom(0, std::make_integer_sequence<int, N>{}));
  return lanes < static_cast<T>(limit - at.first) ? zero + T{1} : zero;
}

/// 1 in the lanes whose index is below `limit`, and 0 in the others.
template <template <int> class Indices, int N>
SPINDRIFT_INLINE Pack<double, N> below(Indices<N> at, Index limit) {
  const Pack<double, N> zero{};
  return numbers(at) < static_cast<double>(limit) ? zero + 1.0 : zero;
}

template <class P>
SPINDRIFT_INLINE P larger(const P& a, const P& b) {
  return a > b ? a : b;
}

template <class P>
SPINDRIFT_INLINE P smaller(const P& a, const P& b) {
  return a < b ? a : b;
}

template <class P>
SPINDRIFT_INLINE P magnitude(const P& a) {
  return larger(a, -a);
}

/// ?: for each component.
template <class Mask, class P, int C>
SPINDRIFT_INLINE Vec<P, C> choose(const Mask& mask, Vec<P, C> a, const Vec<P, C>& b) {
  for (int c = 0; c < C; ++c) a[c] = mask ? a[c] : b[c];
  return a;
}

SPINDRIFT_INLINE double laneOf(double value, int /*lane*/) { return value; }
SPINDRIFT_INLINE double laneOf(float value, int /*lane*/) { return value; }

template <class P>
SPINDRIFT_INLINE double laneOf(const P& value, int lane) {
  return value[lane];
}

template <class P>
SPINDRIFT_INLINE P squareRoot(P value) {
  if constexpr (std::is_arithmetic_v<P>) {
    value = ::sqrt(value);
  } else {
    for (int lane = 0; lane < doubleLanes; ++lane) value[lane] = ::sqrt(value[lane]);
  }
  return value;
}

}  // namespace spindrift

#pragma once

// Allocation, and the only ways across to the host. Everything that waits for the device is here,
// so that it can be counted.

#include <cstdint>
#include <string>
#include <vector>

#include "base/core/threads.hpp"
#include "parallel/device/launch.hpp"

namespace spindrift {

/// How often the host has waited for the device.
std::int64_t synchronisationCount();
void countSynchronisation();

void fence();
void fence(const Queue& queue);

namespace detail {

/// Waits for all queues, uncounted.
void finishQueues();

/// For an array that the device has no room for.
[[noreturn]] void throwOutOfMemory(const std::string& label, std::size_t bytes);

/// The emulated memory stays allocated for as long as `owner` has copies.
void* allocateEmulated(const Array<char>& owner, std::size_t bytes);

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::LayoutLeft, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

// A kernel streams through a dozen arrays at once, which small pages turn into TLB misses.
template <class View>
View allocateUntouched(const std::string& label, std::size_t count) {
  using T = typename View::value_type;
  const std::size_t bytes = count * componentCount<View> * sizeof(T);
  try {
    if constexpr (isEmulated) {
      const Array<char> owner(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), 1);
      const View view(static_cast<T*>(allocateEmulated(owner, bytes)), count);
      return View(owner.impl_track(), view.impl_map());
    } else {
      View view(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), count);
      if (runsOnHost) preferHugePages(view.data(), bytes);
      return view;
    }
  } catch (const std::exception&) {
    throwOutOfMemory(label, bytes);
  }
}

template <class To, class From>
void copyAcross(const To& to, const From& from) {
  countSynchronisation();
  callDeviceLibrary([&] { Kokkos::deep_copy(to, from); });
}

// The threads share each component as they do in other kernels.
template <int C, class T>
void fillWithZeros(T* data, Index count) {
  forEach(
      "device::zero", count, SPINDRIFT_KERNEL(Index i) {
        for (std::ptrdiff_t c = 0; c < C; ++c) data[c * count + i] = T{};
      });
}

template <int C, class T>
void copyValues(const T* from, Index stride, T* to, Index count) {
  forEach(
      "device::copy", count, SPINDRIFT_KERNEL(Index i) {
        for (std::ptrdiff_t c = 0; c < C; ++c) to[c * count + i] = from[c * stride + i];
      });
}

}  // namespace detail

template <class View>
void setToZero(const View& view) {
  constexpr int components = componentCount<View>;
  detail::fillWithZeros<components>(view.data(), static_cast<Index>(view.extent(0)));
}

/// A zeroed Array or Block. The threads that will use a page touch it first.
template <class View>
View allocate(const std::string& label, Index count) {
  auto view = detail::allocateUntouched<View>(label, count);
  setToZero(view);
  return view;
}

/// Copies a view's values, one component after another.
template <class View>
void copyToHost(const View& view, typename View::non_const_value_type* values) {
  using T = typename View::non_const_value_type;
  detail::copyAcross(detail::HostSpan<T>(values, view.size()),
                     Array<const T>(view.data(), view.size()));
}

template <class View>
std::vector<typename View::non_const_value_type> toHost(const View& view) {
  auto values = largeVector<typename View::non_const_value_type>(view.size());
  copyToHost(view, values.data());
  return values;
}

template <class View>
void copyToDevice(const std::vector<typename View::value_type>& values, const View& view) {
  using T = typename View::value_type;
  detail::copyAcross(Array<T>(view.data(), view.size()),
                     detail::HostSpan<const T>(values.data(), values.size()));
}

template <class T>
Array<T> toDevice(const std::string& label, const std::vector<T>& values) {
  auto array = allocate<Array<T>>(label, static_cast<Index>(values.size()));
  copyToDevice(values, array);
  return array;
}

/// As many rows as `to` has.
template <class View>
void copyOnDevice(const View& from, const View& to) {
  constexpr int components = componentCount<View>;
  detail::copyValues<components>(from.data(), static_cast<Index>(from.extent(0)), to.data(),
                                 static_cast<Index>(to.extent(0)));
}

/// Fills a block from valueAt(i), a Vec<double, C> computed on the host.
template <int C, class ValueAt>
void fillFromHost(const Block<C>& block, const ValueAt& valueAt) {
  const std::size_t count = block.extent(0);
  std::vector<double> staged = largeVector<double>(runsOnHost ? 0 : block.size());
  double* const values = runsOnHost ? block.data() : staged.data();
  const auto fill = [&](Index i) {
    const Vec<double, C> value = valueAt(i);
    for (int c = 0; c < C; ++c) values[c * count + i] = value[c];
  };
  if constexpr (runsOnHost) {
    forEach("device::fillFromHost", static_cast<Index>(count), fill);
    countSynchronisation();
  } else {
    forEachIndex(count, fill);
    copyToDevice(staged, block);
  }
}

template <class ValueAt>
void fillFromHost(const Array<double>& array, const ValueAt& valueAt) {
  fillFromHost(asBlock(array), [&](Index i) { return Vec<double, 1>{valueAt(i)}; });
}

/// A new Array or Block, so filled.
template <class View, class ValueAt>
View tabulateOnDevice(const std::string& label, Index count, const ValueAt& valueAt) {
  auto view = detail::allocateUntouched<View>(label, count);
  fillFromHost(view, valueAt);
  return view;
}

}  // namespace spindrift

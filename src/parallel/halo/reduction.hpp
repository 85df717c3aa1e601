#pragma once

#include <cfloat>
#include <cmath>

#include "parallel/device/memory.hpp"
#include "parallel/mpi/communicator.hpp"

namespace spindrift {

namespace detail {

// A CPU adds up a stretch of packs lane by lane, and only then across the lanes.
template <int N, int Sums, int Peaks, class Kernel, class T = double>
struct ReduceOverPacks {
  static constexpr Index stretch = runsOnHost ? 32 * N : N;
  static constexpr int size = Sums + Peaks;

  using value_type = double[];
  Kernel kernel;
  Index count;
  unsigned value_count = size;  // NOLINT(readability-identifier-naming): Kokkos' name.

  SPINDRIFT_INLINE void operator()(Index item, double* totals) const {
    Vec<Pack<T, N>, Sums + Peaks> lanes, values;
    for (int k = 0; k < Sums + Peaks; ++k)
      lanes[k] = Pack<T, N>{} + (k < Sums ? T{} : -static_cast<T>(HUGE_VAL));
    const Index end = smaller(item * stretch + stretch, count);
    for (Index first = item * stretch; first < end; first += N) {
      kernel(Lanes<N>{first}, values);
      for (int k = 0; k < Sums + Peaks; ++k) lanes[k] = merge(k, lanes[k], values[k]);
    }
    for (int k = 0; k < Sums + Peaks; ++k) {
      for (int lane = 0; lane < N; ++lane)
        totals[k] = merge<double>(k, totals[k], laneOf(lanes[k], lane));
    }
  }

  template <class Number>
  SPINDRIFT_INLINE static Number merge(int k, Number a, Number b) {
    return k < Sums ? a + b : larger(a, b);
  }
  SPINDRIFT_INLINE void init(double* totals) const {
    for (int k = 0; k < Sums + Peaks; ++k) totals[k] = k < Sums ? 0 : -DBL_MAX;
  }
  SPINDRIFT_INLINE void join(JoinedValue* totals, const JoinedValue* other) const {
    for (int k = 0; k < Sums + Peaks; ++k) totals[k] = merge<double>(k, totals[k], other[k]);
  }
};

// As a kernel's argument, the values reach the device without the host waiting for them.
template <int Count>
void setOnDevice(const Array<double>& array, const Vec<double, Count>& values) {
  forEach(
      "comm::setTotals", Count, SPINDRIFT_KERNEL(Index i) { array(i) = values[i]; });
}

}  // namespace detail

/// A few global sums and maxima. They stay on the device, where later kernels use them without
/// waiting for the host; read() fetches them all at once.
template <int Size>
class Totals {
 public:
  Totals(const char* label, const Communicator& communicator)
      : communicator_(communicator), values_(allocate<Array<double>>(label, Size)) {}
  /// In the device's memory that something else owns.
  Totals(double* values, const Communicator& communicator)
      : communicator_(communicator), values_(values, Size) {}

  /// Calls kernel(Lanes<N>, Vec<pack, Sums + Peaks>&) for the indices below `count`. The totals
  /// from `first` on become the sums of its first values, then the maxima of the others.
  template <int Sums, int Peaks = 0, int N = doubleLanes, class T = double, class Kernel>
  void reduce(const char* label, int first, Index count, const Kernel& kernel) const {
    reduceOnRank<Sums, Peaks, N, T>(label, first, count, kernel);
    if (!communicator_.alone()) combine<Sums, Peaks>(first);
  }

  /// The two halves of reduce(), by which the totals of several kernels can share one message.
  template <int Sums, int Peaks = 0, int N = doubleLanes, class T = double, class Kernel>
  void reduceOnRank(const char* label, int first, Index count, const Kernel& kernel) const {
    using Reduction = detail::ReduceOverPacks<N, Sums, Peaks, detail::Held<Kernel>, T>;
    reduceInto(label, (count + Reduction::stretch - 1) / Reduction::stretch,
               Reduction{kernel, count}, values_.data() + first);
  }

  /// So few numbers cross the ranks soonest by way of the host.
  template <int Sums, int Peaks = 0>
  Vec<double, Sums + Peaks> combine(int first) const {
    const Array<double> totals(values_.data() + first, Sums + Peaks);
    Vec<double, Sums + Peaks> values;
    copyToHost(totals, values.components);
    communicator_.combine(values.components, Sums);
    communicator_.combine(values.components + Sums, Peaks, mpi::Combine::Largest);
    detail::setOnDevice(totals, values);
    return values;
  }

  const Array<double>& onDevice() const { return values_; }

  Vec<double, Size> read() const {
    Vec<double, Size> values;
    copyToHost(values_, values.components);
    return values;
  }

 private:
  Communicator communicator_;
  Array<double> values_;
};

}  // namespace spindrift

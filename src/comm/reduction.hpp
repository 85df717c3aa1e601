#pragma once

#include <cfloat>

#include "device/memory.hpp"
#include "ranks/communicator.hpp"

namespace spindrift {

namespace detail {

using JoinedValue = std::conditional_t<SPINDRIFT_KOKKOS_3, volatile double, double>;

template <int N, int Sums, int Peaks, class Kernel>
struct ReduceOverPacks {
  using value_type = double[];
  Kernel kernel;
  unsigned value_count = Sums + Peaks;  // NOLINT(readability-identifier-naming): Kokkos' name.

  SPINDRIFT_INLINE void operator()(Index pack, double* totals) const {
    Vec<Pack<double, N>, Sums + Peaks> values;
    kernel(Lanes<N>{pack * N}, values);
    for (int k = 0; k < Sums + Peaks; ++k) {
      double total = laneOf(values[k], 0);
      for (int lane = 1; lane < N; ++lane) total = merge(k, total, laneOf(values[k], lane));
      totals[k] = merge(k, totals[k], total);
    }
  }

  SPINDRIFT_INLINE static double merge(int k, double a, double b) {
    return k < Sums ? a + b : larger(a, b);
  }
  SPINDRIFT_INLINE void init(double* totals) const {
    for (int k = 0; k < Sums + Peaks; ++k) totals[k] = k < Sums ? 0 : -DBL_MAX;
  }
  SPINDRIFT_INLINE void join(JoinedValue* totals, const JoinedValue* other) const {
    for (int k = 0; k < Sums + Peaks; ++k) totals[k] = merge(k, totals[k], other[k]);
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

  /// Calls kernel(Lanes<N>, Vec<pack, Sums + Peaks>&) for the indices below `count`. The totals
  /// from `first` on become the sums of its first values, then the maxima of the others.
  template <int Sums, int Peaks = 0, int N = doubleLanes, class Kernel>
  void reduce(const char* label, int first, Index count, const Kernel& kernel) const {
    reduceOnRank<Sums, Peaks, N>(label, first, count, kernel);
    if (!communicator_.alone()) combine<Sums, Peaks>(first);
  }

  /// The two halves of reduce(), by which the totals of several kernels can share one message.
  template <int Sums, int Peaks = 0, int N = doubleLanes, class Kernel>
  void reduceOnRank(const char* label, int first, Index count, const Kernel& kernel) const {
    Kokkos::parallel_reduce(label, Range(0, count / N),
                            detail::ReduceOverPacks<N, Sums, Peaks, Kernel>{kernel},
                            Array<double>(values_.data() + first, Sums + Peaks));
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

#pragma once

#include "comm/communicator.hpp"
#include "device/memory.hpp"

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
    for (int k = 0; k < Sums + Peaks; ++k) totals[k] = 0;
  }
  SPINDRIFT_INLINE void join(JoinedValue* totals, const JoinedValue* other) const {
    for (int k = 0; k < Sums + Peaks; ++k) totals[k] = merge(k, totals[k], other[k]);
  }
};

}  // namespace detail

/// A few global sums and maxima. They stay on the device, where later kernels use them without
/// waiting for the host; read() fetches them all at once.
template <int Size>
class Totals {
 public:
  Totals(const char* label, const Communicator& communicator)
      : communicator_(communicator), values_(allocate<Array<double>>(label, Size)) {}

  /// Calls kernel(Lanes<N>, Vec<pack, Sums + Peaks>&) for the indices below `count`. The totals
  /// from `first` on become the sums of its first values, then the maxima of the others, which
  /// must not be negative.
  template <int Sums, int Peaks = 0, int N = doubleLanes, class Kernel>
  void reduce(const char* label, int first, Index count, const Kernel& kernel) const {
    const Array<double> result(values_.data() + first, Sums + Peaks);
    Kokkos::parallel_reduce(label, Range(0, count / N),
                            detail::ReduceOverPacks<N, Sums, Peaks, Kernel>{kernel}, result);
    communicator_.combine(result, Sums);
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

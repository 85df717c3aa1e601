#pragma once

// How a CPU runs a kernel. Waking the other threads takes as long as a light kernel over a thousand
// rows, and far longer if one of them has lost its core. The calling thread then does it all. No
// result depends on which threads did the work.

#include <algorithm>
#include <functional>

#include "base/core/types.hpp"

namespace spindrift::detail {

/// A kernel over fewer rows is not shared.
inline constexpr Index leastRowsToShare = 1536;

/// work(kernel, first, last, part) runs the items of one part.
using PartWork = void (*)(const void* kernel, Index first, Index last, int part);

/// Into how many parts a kernel is cut: one, or one for each thread.
int partsFor(Index items, bool isLight);

void runParts(const char* label, Index items, int parts, PartWork work, const void* kernel);

/// For set-up. The calling thread does it alone while the others are slow to come.
void runOnEachThread(const std::function<void()>& work);

/// It serves one kernel at a time.
double* roomForTotals(int count);

template <class Kernel>
void runOnHost(const char* label, Index items, bool isLight, const Kernel& kernel) {
  const PartWork work = [](const void* erased, Index first, Index last, int /*part*/) {
    const Kernel& own = *static_cast<const Kernel*>(erased);
    for (Index item = first; item < last; ++item) own(item);
  };
  runParts(label, items, partsFor(items, isLight), work, &kernel);
}

/// The parts' totals are joined in their order.
template <class Reduction>
void reduceOnHost(const char* label, Index items, bool isLight, const Reduction& reduction,
                  double* totals) {
  constexpr int size = Reduction::size;
  struct Job {
    const Reduction& reduction;
    double* totals;
  };
  const PartWork work = [](const void* erased, Index first, Index last, int part) {
    const Job& job = *static_cast<const Job*>(erased);
    double own[size];
    job.reduction.init(own);
    for (Index item = first; item < last; ++item) job.reduction(item, own);
    std::copy_n(own, size, job.totals + part * size);
  };
  const int parts = partsFor(items, isLight);
  const Job job{reduction, roomForTotals(parts * size)};
  runParts(label, items, parts, work, &job);
  for (int part = 1; part < parts; ++part) reduction.join(job.totals, job.totals + part * size);
  std::copy_n(job.totals, size, totals);
}

}  // namespace spindrift::detail

#include "parallel/device/host_launch.hpp"

#include <cstdint>
#include <vector>

#include "base/core/stopwatch.hpp"
#include "parallel/device/kokkos.hpp"
#include "parallel/device/stall_watch.hpp"

namespace spindrift::detail {
namespace {

using HostSpace = Kokkos::DefaultHostExecutionSpace;

struct Parts {
  Index items;
  int count;
  PartWork work;
  const void* kernel;

  void operator()(int part) const {
    const auto boundary = [&](std::int64_t at) { return static_cast<Index>(items * at / count); };
    work(kernel, boundary(part), boundary(part + 1), part);
  }
};

// Returns whether the threads have run it.
bool share(const char* label, const Parts& parts) {
  static const Stopwatch clock;
  static StallWatch watch(parts.count);
  const double began = clock.seconds();
  if (!watch.shares(began)) return false;
  double didOwnPart = began;
  Kokkos::parallel_for(label, Kokkos::RangePolicy<HostSpace>(0, parts.count, Kokkos::ChunkSize(1)),
                       [&](int part) {
                         parts(part);
                         if (part == 0) didOwnPart = clock.seconds();
                       });
  watch.note(began, didOwnPart, clock.seconds());
  return true;
}

}  // namespace

int partsFor(Index items, bool isLight) {
  static const int threads = HostSpace().concurrency();
  return isLight || items < 2 ? 1 : threads;
}

void runOnEachThread(const std::function<void()>& work) {
  const PartWork call = [](const void* erased, Index /*first*/, Index /*last*/, int /*part*/) {
    (*static_cast<const std::function<void()>*>(erased))();
  };
  const int threads = HostSpace().concurrency();
  if (!share("host::setUp", {threads, threads, call, &work})) work();
}

double* roomForTotals(int count) {
  static std::vector<double> room;
  if (room.size() < static_cast<std::size_t>(count)) room.resize(count);
  return room.data();
}

void runParts(const char* label, Index items, int parts, PartWork work, const void* kernel) {
  const Parts all{items, parts, work, kernel};
  if (parts > 1 && share(label, all)) return;
  const bool isWatched = Kokkos::Tools::profileLibraryLoaded();
  std::uint64_t id = 0;
  if (isWatched) Kokkos::Tools::beginParallelFor(label, 0, &id);
  for (int part = 0; part < parts; ++part) all(part);
  if (isWatched) Kokkos::Tools::endParallelFor(id);
}

}  // namespace spindrift::detail

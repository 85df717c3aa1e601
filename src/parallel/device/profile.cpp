#include "parallel/device/profile.hpp"

#include <vector>

#include "base/core/stopwatch.hpp"
#include "parallel/device/memory.hpp"

namespace spindrift {
namespace {

// Kokkos Tools callbacks are plain functions, so their state is global.
struct OpenScope {
  Profile::Entry* entry;
  Stopwatch watch;
};
Profile* activeProfile = nullptr;
std::vector<OpenScope> openScopes;

void openScope(Profile::Entry& entry) {
  detail::finishQueues();
  openScopes.push_back({&entry, Stopwatch()});
}

void closeScope() {
  detail::finishQueues();
  const OpenScope& scope = openScopes.back();
  ++scope.entry->calls;
  scope.entry->seconds += scope.watch.seconds();
  openScopes.pop_back();
}

void beginKernel(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  ++activeProfile->launches;
  openScope(activeProfile->kernels[label]);
}

void endKernel(std::uint64_t /*id*/) { closeScope(); }

void beginRegion(const char* label) { openScope(activeProfile->regions[label]); }

void listen(bool on) {
  detail::finishQueues();
  namespace tools = Kokkos::Tools::Experimental;
  tools::set_begin_parallel_for_callback(on ? beginKernel : nullptr);
  tools::set_end_parallel_for_callback(on ? endKernel : nullptr);
  tools::set_begin_parallel_reduce_callback(on ? beginKernel : nullptr);
  tools::set_end_parallel_reduce_callback(on ? endKernel : nullptr);
  tools::set_push_region_callback(on ? beginRegion : nullptr);
  tools::set_pop_region_callback(on ? closeScope : nullptr);
}

}  // namespace

ProfileRegion::ProfileRegion(const char* label) { Kokkos::Profiling::pushRegion(label); }

ProfileRegion::~ProfileRegion() { Kokkos::Profiling::popRegion(); }

KernelProfiler::KernelProfiler(Profile& profile) {
  activeProfile = &profile;
  profile.synchronisations -= synchronisationCount();
  listen(true);
}

KernelProfiler::~KernelProfiler() {
  listen(false);
  activeProfile->synchronisations += synchronisationCount();
  activeProfile = nullptr;
}

LibraryKernel::LibraryKernel(const char* label) {
  if (isProfiling()) beginKernel(label, 0, nullptr);
}

LibraryKernel::~LibraryKernel() {
  if (isProfiling()) closeScope();
}

bool isProfiling() { return activeProfile != nullptr; }

void addKernelBytes(const char* label, double bytes) {
  activeProfile->kernels[label].bytes += bytes;
}

double measureTriadBandwidth() {
  constexpr Index count = 1 << 25;
  const auto a = allocate<Array<double>>("device::triad", count);
  const auto b = allocate<Array<double>>("device::triad", count);
  const auto c = allocate<Array<double>>("device::triad", count);
  double best = 0;
  for (int repeat = 0; repeat < 5; ++repeat) {
    fence();
    const Stopwatch watch;
    forEachPack(
        "device::triad", count,
        SPINDRIFT_KERNEL(Rows i) { store(a, i, load(b, i) + 3.0 * load(c, i)); });
    fence();
    best = std::max(best, 3.0 * sizeof(double) * count / watch.seconds());
  }
  return best;
}

}  // namespace spindrift

#include "device/memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace spindrift {
namespace {

std::int64_t synchronisations = 0;

}  // namespace

std::int64_t synchronisationCount() { return synchronisations; }

void countSynchronisation() { ++synchronisations; }

void fence() {
  countSynchronisation();
  Kokkos::fence();
}

// A kernel streams through a dozen arrays at once, which small pages turn into TLB misses.
void detail::preferHugePages([[maybe_unused]] void* address, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t hugePage = std::size_t{2} << 20;
  if (runsOnHost && std::align(hugePage, hugePage, address, bytes) != nullptr) {
    madvise(address, bytes / hugePage * hugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace spindrift

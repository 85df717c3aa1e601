#include "base/core/large_vector.hpp"

#include <sys/mman.h>

#include <cstdint>

#ifdef __linux__
#include <linux/mman.h>
#endif

#include "base/core/pages.hpp"
#include "base/core/threads.hpp"

namespace spindrift {

// An array of a few megabytes lies mostly in the two pages that it shares with its neighbours. The
// allocator has touched those already, so they have to be merged.
void preferHugePages([[maybe_unused]] void* address, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < hugePage / 2) return;
  const std::size_t before = reinterpret_cast<std::uintptr_t>(address) % hugePage;
  char* const first = static_cast<char*>(address) - before;
  const std::size_t last = (before + bytes - 1) / hugePage * hugePage;
  madvise(first, last + hugePage, MADV_HUGEPAGE);
#ifdef MADV_COLLAPSE
  for (char* const page : {first, first + last}) madvise(page, hugePage, MADV_COLLAPSE);
#endif
#endif
}

void touchPages(void* address, std::size_t bytes) {
  constexpr std::size_t smallPage = 4096;
  const auto touch = [address](std::size_t first, std::size_t last) {
    for (std::size_t at = first; at < last; at += smallPage)
      static_cast<volatile char*>(address)[at] = 0;
  };
  if (setUpThreads() > 1) forEachStretch(bytes, touch, hugePage);
}

}  // namespace spindrift

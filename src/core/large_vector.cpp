#include "core/large_vector.hpp"

#include <sys/mman.h>

#include <memory>

namespace spindrift {

void preferHugePages([[maybe_unused]] void* address, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t hugePage = std::size_t{1} << 21;
  if (std::align(hugePage, hugePage, address, bytes) != nullptr) {
    madvise(address, bytes / hugePage * hugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace spindrift

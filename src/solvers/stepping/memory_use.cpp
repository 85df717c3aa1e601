#include "solvers/stepping/memory_use.hpp"

#include <malloc.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>

#include "base/core/large_vector.hpp"

namespace spindrift {

// Not getrusage, whose peak starts from that of the process that launched this one.
std::int64_t peakMemoryBytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  std::int64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

// These thresholds are those that the allocator rises to by itself.
void prepareHeap() {
  constexpr int largestOnHeap = 32 << 20, bytes = largestOnHeap - (1 << 20);
  mallopt(M_MMAP_THRESHOLD, largestOnHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * largestOnHeap);
  const std::unique_ptr<void, void (*)(void*)> block(std::malloc(bytes), std::free);
  if (block) preferHugePages(block.get(), bytes);
}

// From here on, large blocks go back as they are freed.
void returnFreedMemory() {
  constexpr std::int64_t smallPeak = 64 << 20;
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  if (peakMemoryBytes() > smallPeak) malloc_trim(0);
}

}  // namespace spindrift

#include "parallel/emulator/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include "base/core/errors.hpp"
#include "base/core/pages.hpp"
#include "parallel/emulator/queues.hpp"

namespace spindrift::emulator {
namespace {

// As cudaMalloc aligns. So much poison also follows each array.
constexpr std::size_t alignment = 256;

std::size_t roundUp(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

struct Allocation {
  std::size_t bytes;
  std::function<bool()> isInUse;
};

char* arena = nullptr;
std::size_t reached = 0;  // No allocation has gone beyond this offset.
std::size_t mostInUse = 0;
int accesses = 0;
std::map<std::size_t, Allocation> byOffset;

// The range is of whole huge pages, which change their protection fastest.
void protect() { mprotect(arena, reached, accesses > 0 ? PROT_READ | PROT_WRITE : PROT_NONE); }

// The handler is taken off on entry, so the access is tried again and ends the process.
void nameFault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  constexpr std::string_view message = "error: the host touched the emulated GPU's memory\n";
  const char* const address = static_cast<const char*>(fault->si_addr);
  if (address < arena || address >= arena + reached) return;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
}

void reserveArena() {
  std::size_t bytes = capacity() + 2 * hugePage;
  void* range = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (range == MAP_FAILED) throw std::bad_alloc();
  madvise(range, bytes, MADV_HUGEPAGE);
  arena = static_cast<char*>(std::align(hugePage, capacity(), range, bytes));
  struct sigaction action = {};
  action.sa_sigaction = nameFault;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

std::size_t spaceFor(std::size_t bytes) { return roundUp(bytes, alignment) + alignment; }

}  // namespace

std::size_t capacity() {
  const char* const bytes = std::getenv("SPINDRIFT_EMULATED_MEMORY");
  if (bytes == nullptr) return 16'000'000'000;
  char* rest = nullptr;
  const double number = std::strtod(bytes, &rest);
  if (*rest != '\0' || !(number > 0 && number < 1e15))
    throw InputError({"SPINDRIFT_EMULATED_MEMORY"}, "must be a number of bytes, such as 16e9");
  return static_cast<std::size_t>(number);
}

void* allocate(std::size_t bytes, std::function<bool()> isInUse) {
  if (arena == nullptr) reserveArena();
  waitForAll();
  for (auto entry = byOffset.begin(); entry != byOffset.end();) {
    entry = entry->second.isInUse() ? std::next(entry) : byOffset.erase(entry);
  }

  const std::size_t space = spaceFor(bytes);
  std::size_t offset = 0;
  for (const auto& [start, allocation] : byOffset) {
    if (offset + space <= start) break;
    offset = start + spaceFor(allocation.bytes);
  }
  if (offset + space > capacity()) throw std::bad_alloc();
  byOffset[offset] = {bytes, std::move(isInUse)};
  std::size_t inUse = 0;
  for (const auto& entry : byOffset) inUse += entry.second.bytes;
  mostInUse = std::max(mostInUse, inUse);
  reached = std::max(reached, roundUp(offset + space, hugePage));
  if (accesses > 0) protect();
  poison(arena + offset, space);
  return arena + offset;
}

std::size_t peak() { return mostInUse; }

void reset() {
  waitForAll();
  byOffset.clear();
}

void poison(void* memory, std::size_t bytes) {
  const Access access;
  if (bytes > 0) std::memset(memory, 0xff, bytes);
}

Access::Access() {
  if (accesses++ == 0) protect();
}

Access::~Access() {
  if (--accesses == 0) protect();
}

}  // namespace spindrift::emulator

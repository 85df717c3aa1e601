#include "parallel/device/scratch.hpp"

#include <algorithm>

#include "base/core/pages.hpp"
#include "parallel/device/memory.hpp"

namespace spindrift {

ScratchPool::ScratchPool(double expected) { addBuffer(expected); }

// The first kernel that writes a page places it.
ScratchPool::Buffer& ScratchPool::addBuffer(double size) {
  const auto count = static_cast<std::size_t>(withSpareRoom(size));
  buffers_.push_back({detail::allocateUntouched<Array<double>>("device::scratch", count)});
  return buffers_.back();
}

ScratchPool::Loan ScratchPool::lend(GlobalIndex doubles) {
  const GlobalIndex size = (doubles + sliceWidth - 1) / sliceWidth * sliceWidth;
  const auto roomy = std::find_if(buffers_.begin(), buffers_.end(), [size](const Buffer& buffer) {
    return buffer.top + size <= static_cast<GlobalIndex>(buffer.memory.size());
  });
  Buffer* const found = roomy != buffers_.end() ? &*roomy : &addBuffer(static_cast<double>(size));
  ++found->leases;
  if (isEmulated) {
    emulator::enqueue(0, [memory = found->memory.data() + found->top, size] {
      emulator::poison(memory, size * sizeof(double));
    });
  }
  found->top += size;
  return {*found, found->top - size, found->top};
}

void ScratchPool::rest() const {
  for (const Buffer& buffer : buffers_) {
    if (runsOnHost && buffer.leases == 0)
      discardPages(buffer.memory.data(), buffer.memory.size() * sizeof(double));
  }
}

void ScratchPool::Loan::giveBack() const {
  if (buffer.top == end) buffer.top = first;
  if (--buffer.leases == 0) buffer.top = 0;
}

}  // namespace spindrift

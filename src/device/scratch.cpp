#include "device/scratch.hpp"

#include "device/memory.hpp"

namespace spindrift {

ScratchPool::Buffer& ScratchPool::freeBuffer(GlobalIndex doubles) {
  Buffer* best = nullptr;
  for (Buffer& buffer : buffers_) {
    if (buffer.lent || static_cast<GlobalIndex>(buffer.memory.size()) < doubles) continue;
    if (best == nullptr || buffer.memory.size() < best->memory.size()) best = &buffer;
  }
  // An unused lease must not hold a large buffer, or the next request allocates another.
  if (best != nullptr && (doubles > 0 || best->memory.size() == 0)) return *best;

  // With room to spare, arrays by cell, by value and by face can take each other's place. The first
  // kernel that writes a page places it.
  return buffers_.emplace_back(
      Buffer{detail::allocateUntouched<Array<double>>("device::scratch", doubles + doubles / 8)});
}

}  // namespace spindrift

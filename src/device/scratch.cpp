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

  // Left untouched: the first kernel that writes it places its pages.
  const Array<double> memory(Kokkos::view_alloc("device::scratch", Kokkos::WithoutInitializing),
                             doubles);
  detail::preferHugePages(memory.data(), memory.size() * sizeof(double));
  return buffers_.emplace_back(Buffer{memory});
}

}  // namespace spindrift

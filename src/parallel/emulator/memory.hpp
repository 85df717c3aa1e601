#pragma once

// The memory of an emulated GPU. It is one range of addresses, which the host cannot touch.

#include <cstddef>
#include <functional>

namespace spindrift::emulator {

/// The bytes of the card: $SPINDRIFT_EMULATED_MEMORY, or 16 GB.
std::size_t capacity();

/// Fresh memory, poisoned. It is freed once `isInUse` says no. Throws std::bad_alloc if the card is
/// full. Like a GPU's allocator, it waits for all queues.
void* allocate(std::size_t bytes, std::function<bool()> isInUse);

/// The most bytes that have been in use at once.
std::size_t peak();

/// Waits for all queues, and frees everything.
void reset();

/// Sets every bit, which is NaN in both precisions and -1 as an index.
void poison(void* memory, std::size_t bytes);

/// While one lives, the memory can be touched.
class Access {
 public:
  Access();
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access();
};

}  // namespace spindrift::emulator

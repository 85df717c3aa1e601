#pragma once

// The device runs its work from queues. A GPU does so in its own time, and a CPU at once.

#include <string>

#include "parallel/device/kokkos.hpp"
#include "parallel/emulator/memory.hpp"
#include "parallel/emulator/queues.hpp"

namespace spindrift {

/// The main queue, unless it comes from Streams.
struct Queue {
  ExecSpace space = ExecSpace();
  int number = 0;
};

/// Of every launch. Kokkos would pass a kernel of 512 bytes or more through constant memory, which
/// the queues share, and first make the host wait for the last one that went that way.
using AsArguments = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// Calls start(label), which hands a kernel to Kokkos, when it is that kernel's turn.
template <class Start>
void launch([[maybe_unused]] int queue, const char* label, const Start& start) {
  if constexpr (isEmulated) {
    emulator::enqueue(queue, [name = std::string(label), start] { start(name); });
  } else {
    start(label);
  }
}

/// Calls a library that works on the device's memory, such as Kokkos Kernels, on the main queue.
template <class Call>
auto callDeviceLibrary(const Call& call) {
  if constexpr (isEmulated) {
    emulator::waitForAll();
    const emulator::Access access;
    return call();
  } else {
    return call();
  }
}

/// Copies between the device's memory and pinned memory, without waiting.
template <class To, class From>
void copyOnQueue(const Queue& queue, const To& to, const From& from) {
  if constexpr (isEmulated) {
    emulator::enqueue(queue.number, [=] { Kokkos::deep_copy(to, from); });
  } else {
    Kokkos::deep_copy(queue.space, to, from);
  }
}

}  // namespace spindrift

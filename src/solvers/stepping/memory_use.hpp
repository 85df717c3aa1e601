#pragma once

#include <cstdint>

namespace spindrift {

/// The bytes that a rank will hold at its peak.
struct MemoryNeed {
  double device = 0;  ///< 0 on a CPU, whose arrays count as the host's.
  double host = 0;
  double ifViscous = 0;  ///< More arrays, of solvers that only a viscous flow comes to need.
};

/// The most host memory that this process has held.
std::int64_t peakMemoryBytes();

/// Puts the first megabytes of the heap on huge pages. A small case then takes a few page faults in
/// place of thousands.
void prepareHeap();

/// Hands the heap's free pages back to the system, so that they do not add to the peak. While that
/// is small, they are not worth faulting in again.
void returnFreedMemory();

}  // namespace spindrift

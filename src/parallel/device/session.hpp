#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spindrift {

/// Keeps Kokkos running for its lifetime. Every View must be gone before it ends.
class DeviceSession {
 public:
  /// `gpu` counts among the visible ones. A CPU back end has no use for it.
  DeviceSession(int hostThreads, int gpu);
  DeviceSession(const DeviceSession&) = delete;
  DeviceSession& operator=(const DeviceSession&) = delete;
  ~DeviceSession();
};

/// "serial", "openmp", "cuda", "hip" or "emulated".
std::string backendName();
std::string kokkosVersion();
int hostThreadCount();

/// Of this rank's GPU, or 0 if there is none.
double freeGpuBytes();
/// What is taken of it now, by all programs. Of an emulated one, the most that ever was.
std::int64_t usedGpuBytes();

// These may be called before a session.

/// Kokkos 4.2 to 4.4 allocate by cudaMallocAsync, and from 4.6 by hipMallocAsync. Many MPIs cannot
/// share such memory between ranks.
bool gpuMemoryIsPooled();

bool hasHostThreads();

/// The cores of OpenMP's places; none unless OMP_PLACES or OMP_PROC_BIND asks for a binding.
std::vector<int> openMpPlaces();

/// Makes a rank's card the current one, if it can. A failure shows later, once MPI can end all
/// ranks together.
void selectGpu(int rankOnNode);

/// The PCI addresses of the GPUs that CUDA_VISIBLE_DEVICES and its like leave to this process.
/// None on a CPU back end; a GPU back end throws instead.
std::vector<std::string> visibleGpus();

}  // namespace spindrift

#include "parallel/device/session.hpp"

#include <unistd.h>

#include <cctype>

#include "base/core/threads.hpp"
#include "parallel/device/gpu_runtime.hpp"
#include "parallel/device/host_launch.hpp"
#include "parallel/emulator/memory.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace spindrift {

// Kokkos' warnings are advice on thread binding, which has been settled by now.
DeviceSession::DeviceSession(int hostThreads, int gpu) {
#if SPINDRIFT_KOKKOS_3
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
  settings.num_threads = hostThreads;
  if (!runsOnHost) settings.device_id = gpu;
#else
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  settings.set_num_threads(hostThreads);
  if (!runsOnHost) settings.set_device_id(gpu);
#endif
  Kokkos::initialize(settings);
  if (runsOnHost && hostThreadCount() == setUpThreads()) lendThreads(detail::runOnEachThread);
}

DeviceSession::~DeviceSession() {
  lendThreads(nullptr);
  Kokkos::finalize();
}

std::string backendName() {
  if (isEmulated) return "emulated";
  std::string name = ExecSpace::name();
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

std::string kokkosVersion() {
  return std::to_string(KOKKOS_VERSION / 10000) + '.' + std::to_string(KOKKOS_VERSION / 100 % 100) +
         '.' + std::to_string(100 + KOKKOS_VERSION % 100).substr(1);
}

int hostThreadCount() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

GpuMemory gpuMemory() {
#ifdef SPINDRIFT_GPU
  std::size_t free = 0, total = 0;
  checkGpu(SPINDRIFT_GPU(MemGetInfo)(&free, &total));
  return {static_cast<std::int64_t>(free), static_cast<std::int64_t>(total - free)};
#else
  if (!isEmulated) return {};
  return {static_cast<std::int64_t>(emulator::capacity()),
          static_cast<std::int64_t>(emulator::peak())};
#endif
}

bool gpuMemoryIsPooled() {
#if (defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC)) || \
    (defined(KOKKOS_ENABLE_HIP) && defined(KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC))
  return true;
#else
  return false;
#endif
}

bool hasHostThreads() { return std::string(Kokkos::DefaultHostExecutionSpace::name()) != "Serial"; }

std::vector<int> openMpPlaces() {
  std::vector<int> cores;
#ifdef KOKKOS_ENABLE_OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t first = cores.size();
    cores.resize(first + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + first);
  }
#endif
  return cores;
}

void selectGpu([[maybe_unused]] int rankOnNode) {
#ifdef SPINDRIFT_GPU
  int count = 0;
  if (SPINDRIFT_GPU(GetDeviceCount)(&count) == SPINDRIFT_GPU(Success) && count > 0 &&
      SPINDRIFT_GPU(SetDevice)(rankOnNode % count) == SPINDRIFT_GPU(Success)) {
    static_cast<void>(SPINDRIFT_GPU(Free)(nullptr));  // Makes the context, which MPI looks for.
  }
  static_cast<void>(SPINDRIFT_GPU(GetLastError)());
#endif
}

std::vector<std::string> visibleGpus() {
  std::vector<std::string> addresses;
#ifdef SPINDRIFT_GPU
  int count = 0;
  checkGpu(SPINDRIFT_GPU(GetDeviceCount)(&count));
  if (count == 0) throw std::runtime_error("this build needs a GPU, and none is visible");
  for (int gpu = 0; gpu < count; ++gpu) {
    char address[32] = {};
    checkGpu(SPINDRIFT_GPU(DeviceGetPCIBusId)(address, sizeof address, gpu));
    addresses.emplace_back(address);
  }
#endif
  // Each process emulates its own.
  if (isEmulated) addresses.push_back("emulated:" + std::to_string(getpid()));
  return addresses;
}

}  // namespace spindrift

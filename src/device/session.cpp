#include "device/session.hpp"

#include <fmt/format.h>

#include <cctype>

#include "device/kokkos.hpp"

namespace spindrift {

// Kokkos' warnings are advice on thread binding, which only the launcher can follow.
DeviceSession::DeviceSession() {
#if SPINDRIFT_KOKKOS_3
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
#else
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
#endif
  Kokkos::initialize(settings);
}

DeviceSession::~DeviceSession() { Kokkos::finalize(); }

std::string backendName() {
  std::string name = ExecSpace::name();
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

std::string kokkosVersion() {
  return fmt::format("{}.{}.{:02}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100,
                     KOKKOS_VERSION % 100);
}

int hostThreadCount() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

}  // namespace spindrift

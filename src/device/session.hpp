#pragma once

#include <string>

namespace spindrift {

/// Keeps Kokkos running for its lifetime. Every View must be gone before it ends.
class DeviceSession {
 public:
  DeviceSession();
  DeviceSession(const DeviceSession&) = delete;
  DeviceSession& operator=(const DeviceSession&) = delete;
  ~DeviceSession();
};

/// "serial", "openmp", "cuda" or "hip".
std::string backendName();
std::string kokkosVersion();
int hostThreadCount();

}  // namespace spindrift

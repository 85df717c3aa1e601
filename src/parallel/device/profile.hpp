#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace spindrift {

/// Names a scope for Kokkos Tools and for KernelProfiler.
class ProfileRegion {
 public:
  explicit ProfileRegion(const char* label);
  ProfileRegion(const ProfileRegion&) = delete;
  ProfileRegion& operator=(const ProfileRegion&) = delete;
  ~ProfileRegion();
};

struct Profile {
  struct Entry {
    std::int64_t calls = 0;
    double seconds = 0;
    double bytes = 0;  ///< That the calls had to move, if the kernel says.
  };
  std::map<std::string, Entry> kernels;
  std::map<std::string, Entry> regions;
  std::int64_t launches = 0;
  std::int64_t synchronisations = 0;
};

/// Adds every kernel and region of its lifetime to a profile. It waits for each kernel, so it slows
/// a GPU down. Only one may exist at a time.
class KernelProfiler {
 public:
  explicit KernelProfiler(Profile& profile);
  KernelProfiler(const KernelProfiler&) = delete;
  KernelProfiler& operator=(const KernelProfiler&) = delete;
  ~KernelProfiler();
};

/// While it lives, a call of a vendor's library counts as one kernel.
class LibraryKernel {
 public:
  explicit LibraryKernel(const char* label);
  LibraryKernel(const LibraryKernel&) = delete;
  LibraryKernel& operator=(const LibraryKernel&) = delete;
  ~LibraryKernel();
};

bool isProfiling();
void addKernelBytes(const char* label, double bytes);

/// The best rate of a = b + s c over arrays far larger than any cache, at 24 bytes an element.
double measureTriadBandwidth();

}  // namespace spindrift

#pragma once

#include "device/kokkos.hpp"

namespace spindrift {

/// The ranks that share a mesh. Every global sum and extreme passes through here. This build has
/// one rank, whose own values are the global ones.
class Communicator {
 public:
  int size() const { return size_; }

  template <class T>
  T sum(T local) const {
    return local;
  }

  /// In place, on the device: sums the first `sums` values over the ranks and takes the largest of
  /// each of the rest.
  void combine(const Array<double>& /*values*/, int /*sums*/) const {}

 private:
  int size_ = 1;
};

}  // namespace spindrift

#pragma once

#include "parallel/device/launch.hpp"

namespace spindrift {

/// The widths of B and C are multiples of this.
template <class T>
inline constexpr Index gemmWidth = runsOnHost ? 2 * lanesOf<T> : 1;

/// A series of dense matrices in rows, on the device.
template <class T>
struct Matrices {
  T* first;
  Index rowStride;
  Index stride;  ///< From one matrix to the next: 0 if they are all the same.
};

struct GemmSizes {
  Index count, rows, columns, depth;
};

/// C = A B for each of the series.
template <class T>
void gemm(const GemmSizes& sizes, Matrices<const T> A, Matrices<const T> B, Matrices<T> C);

/// The same by a kernel of our own, which serves unless the GPU's vendor has a library for it.
template <class T>
void portableGemm(const GemmSizes& sizes, Matrices<const T> A, Matrices<const T> B, Matrices<T> C);

}  // namespace spindrift

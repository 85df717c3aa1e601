#pragma once

#include "linalg/separable/gemm.hpp"

namespace spindrift {

/// gemm by cuBLAS or hipBLAS. False if this build has neither.
template <class T>
bool vendorGemm(const GemmSizes& sizes, Matrices<const T> A, Matrices<const T> B, Matrices<T> C);

}  // namespace spindrift

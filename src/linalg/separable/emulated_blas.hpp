#pragma once

// The part of cuBLAS's interface that vendor_gemm.cpp uses, on the emulated GPU's main queue. It
// refuses what cuBLAS's manual forbids.

#include <algorithm>
#include <cstdint>

#include "parallel/emulator/queues.hpp"

namespace spindrift {

// NOLINTBEGIN(readability-identifier-naming): the names follow cuBLAS's.
enum emulatedBlasStatus_t { EMULATED_BLAS_STATUS_SUCCESS, EMULATED_BLAS_STATUS_INVALID };
enum emulatedBlasOperation_t { EMULATED_BLAS_OP_N };
using emulatedBlasHandle_t = int;

inline emulatedBlasStatus_t emulatedBlasCreate(emulatedBlasHandle_t* /*handle*/) { return {}; }
inline emulatedBlasStatus_t emulatedBlasDestroy(emulatedBlasHandle_t /*handle*/) { return {}; }
inline emulatedBlasStatus_t emulatedBlasSetStream(emulatedBlasHandle_t /*handle*/, int queue) {
  return queue == 0 ? EMULATED_BLAS_STATUS_SUCCESS : EMULATED_BLAS_STATUS_INVALID;
}

/// C = alpha A B + beta C for each of the batch, by columns. A is m by k, and B is k by n.
template <class T>
emulatedBlasStatus_t queueGemm(emulatedBlasHandle_t /*handle*/, emulatedBlasOperation_t /*ofA*/,
                               emulatedBlasOperation_t /*ofB*/, int m, int n, int k, const T* alpha,
                               const T* A, int lda, std::int64_t strideA, const T* B, int ldb,
                               std::int64_t strideB, const T* beta, T* C, int ldc,
                               std::int64_t strideC, int batch) {
  if (std::min(lda, ldc) < std::max(m, 1) || ldb < std::max(k, 1))
    return EMULATED_BLAS_STATUS_INVALID;
  emulator::enqueue(0, [=, times = *alpha, keep = *beta] {
    for (std::int64_t column = 0; column < std::int64_t{batch} * n; ++column) {
      const std::int64_t matrix = column / n, j = column % n;
      T* const c = C + matrix * strideC + j * ldc;
      for (int i = 0; i < m; ++i) c[i] = keep == 0 ? 0 : keep * c[i];
      for (std::int64_t l = 0; l < k; ++l) {
        const T* const a = A + matrix * strideA + l * lda;
        const T b = times * B[matrix * strideB + j * ldb + l];
        for (int i = 0; i < m; ++i) c[i] += a[i] * b;
      }
    }
  });
  return EMULATED_BLAS_STATUS_SUCCESS;
}

inline constexpr auto emulatedBlasSgemmStridedBatched = queueGemm<float>;
inline constexpr auto emulatedBlasDgemmStridedBatched = queueGemm<double>;
// NOLINTEND(readability-identifier-naming)

}  // namespace spindrift

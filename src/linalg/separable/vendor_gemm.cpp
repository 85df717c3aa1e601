#include "linalg/separable/vendor_gemm.hpp"

#include <stdexcept>
#include <string>

#include "linalg/separable/emulated_blas.hpp"
#include "parallel/device/profile.hpp"

#if defined(SPINDRIFT_EMULATE_GPU)
#define SPINDRIFT_GPU_BLAS(name) emulatedBlas##name
#define SPINDRIFT_GPU_BLAS_CONSTANT(name) EMULATED_BLAS_##name
#define SPINDRIFT_GPU_BLAS_STREAM 0
#elif defined(SPINDRIFT_BLAS) && defined(KOKKOS_ENABLE_CUDA)
#include <cublas_v2.h>
#define SPINDRIFT_GPU_BLAS(name) cublas##name
#define SPINDRIFT_GPU_BLAS_CONSTANT(name) CUBLAS_##name
#define SPINDRIFT_GPU_BLAS_STREAM ExecSpace().cuda_stream()
#elif defined(SPINDRIFT_BLAS) && defined(KOKKOS_ENABLE_HIP)
#include <hipblas/hipblas.h>
#define SPINDRIFT_GPU_BLAS(name) hipblas##name
#define SPINDRIFT_GPU_BLAS_CONSTANT(name) HIPBLAS_##name
#define SPINDRIFT_GPU_BLAS_STREAM ExecSpace().hip_stream()
#endif

namespace spindrift {

#ifdef SPINDRIFT_GPU_BLAS

namespace {

void checkBlas(SPINDRIFT_GPU_BLAS(Status_t) status) {
  if (status == SPINDRIFT_GPU_BLAS_CONSTANT(STATUS_SUCCESS)) return;
  throw std::runtime_error("the GPU's BLAS library reports error " +
                           std::to_string(static_cast<int>(status)));
}

SPINDRIFT_GPU_BLAS(Handle_t) blasHandle() {
  static const auto handle = [] {
    SPINDRIFT_GPU_BLAS(Handle_t) made = {};
    checkBlas(SPINDRIFT_GPU_BLAS(Create)(&made));
    checkBlas(SPINDRIFT_GPU_BLAS(SetStream)(made, SPINDRIFT_GPU_BLAS_STREAM));
    Kokkos::push_finalize_hook([made] { static_cast<void>(SPINDRIFT_GPU_BLAS(Destroy)(made)); });
    return made;
  }();
  return handle;
}

template <class... Arguments>
auto batchedGemm(float /*type*/, const Arguments&... arguments) {
  return SPINDRIFT_GPU_BLAS(SgemmStridedBatched)(arguments...);
}

template <class... Arguments>
auto batchedGemm(double /*type*/, const Arguments&... arguments) {
  return SPINDRIFT_GPU_BLAS(DgemmStridedBatched)(arguments...);
}

}  // namespace

// BLAS stores columns, so it sees the transposes: C' = B' A'.
template <class T>
bool vendorGemm(const GemmSizes& sizes, Matrices<const T> A, Matrices<const T> B, Matrices<T> C) {
  const LibraryKernel kernel("linalg::gemm");
  const T one = 1, zero = 0;
  const auto plain = SPINDRIFT_GPU_BLAS_CONSTANT(OP_N);
  checkBlas(batchedGemm(one, blasHandle(), plain, plain, sizes.columns, sizes.rows, sizes.depth,
                        &one, B.first, B.rowStride, B.stride, A.first, A.rowStride, A.stride, &zero,
                        C.first, C.rowStride, C.stride, sizes.count));
  return true;
}

#else

template <class T>
bool vendorGemm(const GemmSizes& /*sizes*/, Matrices<const T> /*A*/, Matrices<const T> /*B*/,
                Matrices<T> /*C*/) {
  return false;
}

#endif

template bool vendorGemm(const GemmSizes&, Matrices<const float>, Matrices<const float>,
                         Matrices<float>);
template bool vendorGemm(const GemmSizes&, Matrices<const double>, Matrices<const double>,
                         Matrices<double>);

}  // namespace spindrift

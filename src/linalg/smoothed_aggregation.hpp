#pragma once

#include "linalg/csr_mirror.hpp"

namespace spindrift {

struct SmoothedCoarsening {
  CsrMatrix prolongation;
  CsrMatrix restriction;  ///< Stored, because a transposed product would need atomics.
  CsrMatrix coarse;
};

/// One level of smoothed aggregation (Vanek, Mandel and Brezina 1996) on Kokkos Kernels: MIS-2
/// aggregates of the strong couplings, and SpGEMM for the prolongation and the Galerkin product.
SmoothedCoarsening coarsenSmoothed(const CsrMatrix& A);

}  // namespace spindrift

spindrift_layer(linalg DEVICE
  SOURCES
    aggregation.cpp ainv.cpp ainv_factor.cpp bicgstab.cpp biconjugate.cpp block_gauss_seidel.cpp cg.cpp
    coarsest_levels.cpp dense_inverse.cpp diagonal.cpp direct.cpp gathering.cpp gauss_seidel.cpp gemm.cpp
    hierarchy.cpp multigrid.cpp multigrid_level.cpp pattern.cpp projection.cpp refinement.cpp residual.cpp
    row_blocks.cpp separable.cpp single_preconditioner.cpp smoother.cpp solver.cpp tensor_layout.cpp
    tensor_poisson.cpp transpose.cpp
    colouring.cpp csr_mirror.cpp kernels_cg.cpp smoothed_aggregation.cpp smoothed_multigrid.cpp
  PUBLIC spindrift::comm spindrift::settings
  PRIVATE Kokkos::kokkoskernels)

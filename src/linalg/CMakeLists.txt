spindrift_layer(linalg DEVICE
  SOURCES
    aggregation.cpp bicgstab.cpp block_gauss_seidel.cpp cg.cpp dense_inverse.cpp diagonal.cpp gathering.cpp
    gauss_seidel.cpp multigrid.cpp multigrid_level.cpp pattern.cpp residual.cpp row_blocks.cpp solver.cpp
    colouring.cpp csr_mirror.cpp kernels_cg.cpp smoothed_aggregation.cpp smoothed_multigrid.cpp
  PUBLIC spindrift::comm spindrift::settings
  PRIVATE Kokkos::kokkoskernels)

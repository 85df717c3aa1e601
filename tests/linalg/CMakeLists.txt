spindrift_test(linalg DEVICE
  SOURCES multigrid_test.cpp solver_test.cpp
  LINK spindrift::linalg)

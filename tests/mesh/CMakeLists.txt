spindrift_test(mesh
  SOURCES checks_test.cpp generator_test.cpp geometry_test.cpp ordering_test.cpp
          threads_test.cpp wall_distance_test.cpp
  LINK spindrift_mesh_samples)

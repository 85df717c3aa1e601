spindrift_test(flow DEVICE
  SOURCES piso_test.cpp step_cost_test.cpp
  LINK spindrift::flow spindrift_mesh_samples)

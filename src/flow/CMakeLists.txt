spindrift_layer(flow DEVICE
  SOURCES closed_domain.cpp coupling.cpp diagnostics.cpp flow_solver.cpp flow_state.cpp
          flux_memory.cpp porous_response.cpp potential_flow.cpp pressure_correction.cpp
  PUBLIC spindrift::physics)

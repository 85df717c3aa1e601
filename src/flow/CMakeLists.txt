spindrift_layer(flow DEVICE
  SOURCES closed_domain.cpp coupling.cpp diagnostics.cpp flow_state.cpp piso.cpp time_levels.cpp
  PUBLIC spindrift::fv)

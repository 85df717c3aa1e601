spindrift_layer(fv DEVICE
  SOURCES explicit.cpp gradient.cpp normal_correction.cpp time_scheme.cpp transport.cpp
  PUBLIC spindrift::field)

spindrift_layer(fv DEVICE
  SOURCES convection.cpp explicit.cpp normal_correction.cpp
  PUBLIC spindrift::field)

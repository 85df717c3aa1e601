spindrift_layer(field DEVICE
  SOURCES conditions.cpp input_order.cpp
  PUBLIC spindrift::grid spindrift::settings)

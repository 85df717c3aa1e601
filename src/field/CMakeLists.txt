spindrift_layer(field DEVICE
  SOURCES conditions.cpp eddy_inflow.cpp input_order.cpp noisy_inflow.cpp recycled_inflow.cpp
  PUBLIC spindrift::grid spindrift::settings)

spindrift_layer(monitor DEVICE
  SOURCES derived_fields.cpp monitors.cpp scalar_monitors.cpp time_means.cpp
  PUBLIC spindrift::flow)

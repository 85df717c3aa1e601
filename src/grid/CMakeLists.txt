spindrift_layer(grid DEVICE
  SOURCES face_metrics.cpp grid.cpp numbering.cpp
  PUBLIC spindrift::linalg spindrift::mesh)

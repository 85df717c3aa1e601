spindrift_layer(mesh
  SOURCES block_shape.cpp block_topology.cpp box.cpp curve.cpp geometry.cpp geometry_checks.cpp
          grading.cpp multi_block.cpp ordering.cpp periodic.cpp quality.cpp
          topology_checks.cpp
  PUBLIC spindrift::core)

spindrift_layer(mesh
  SOURCES block_shape.cpp block_topology.cpp box.cpp box_mesh.cpp box_split.cpp curve.cpp elements.cpp
          geometry.cpp geometry_checks.cpp grading.cpp links.cpp multi_block.cpp offenders.cpp ordering.cpp
          partition.cpp periodic.cpp periodic_motion.cpp plane_split.cpp quality.cpp regions.cpp
          slab.cpp survey.cpp topology_checks.cpp triangle_tree.cpp wall_distance.cpp wedge.cpp
  PUBLIC spindrift::ranks)

spindrift_layer(compact
  SOURCES elimination.cpp grid_line.cpp modes.cpp scheme.cpp stability.cpp taylor.cpp time_rule.cpp
  PUBLIC spindrift::mesh spindrift::settings
  PRIVATE Eigen3::Eigen)
set_target_properties(spindrift_compact PROPERTIES UNITY_BUILD ON)

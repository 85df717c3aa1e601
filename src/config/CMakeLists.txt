# yaml-cpp 0.8 renamed its target.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml yaml-cpp::yaml-cpp)
else()
  set(yaml yaml-cpp)
endif()

spindrift_layer(config
  SOURCES
    boundaries.cpp case.cpp conditions.cpp document.cpp entry.cpp flow_checks.cpp
    initial_pressure.cpp mesh_section.cpp mesh_specs.cpp overrides.cpp report.cpp solver_sections.cpp
  PUBLIC spindrift::mesh spindrift::settings
  PRIVATE spindrift::io spindrift::results ${yaml})

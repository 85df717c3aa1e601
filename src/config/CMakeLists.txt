# yaml-cpp 0.8 renamed its target.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml yaml-cpp::yaml-cpp)
else()
  set(yaml yaml-cpp)
endif()

spindrift_layer(config
  SOURCES
    algorithm_section.cpp boundaries.cpp case.cpp condition_syntax.cpp conditions.cpp document.cpp
    entry.cpp flow_checks.cpp initial_defaults.cpp initial_section.cpp linear_section.cpp
    mesh_section.cpp mesh_specs.cpp monitors_section.cpp overrides.cpp report.cpp schemes_section.cpp
    selections.cpp solver_sections.cpp sources_section.cpp tables_section.cpp
    turbulent_conditions.cpp
  PUBLIC spindrift::mesh spindrift::settings
  PRIVATE spindrift::io spindrift::post spindrift::results ${yaml})

spindrift_layer(importer
  SOURCES
    algorithm.cpp block_mesh.cpp boundaries.cpp coordinates.cpp fluid.cpp folder.cpp function_objects.cpp
    linear_solvers.cpp mapped_data.cpp mesh_source.cpp patch_conditions.cpp physics.cpp schemes.cpp
    set_fields.cpp
    sources.cpp time_control.cpp time_functions.cpp topo_sets.cpp translate.cpp yaml.cpp
  PUBLIC spindrift::document
  PRIVATE spindrift::dictionary spindrift::settings)
# Its sources share most of their headers, and it runs once.
set_target_properties(spindrift_importer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_compile_options(spindrift_importer PRIVATE -O1)

spindrift_layer(post
  SOURCES cell_search.cpp point_text.cpp python.cpp sampler.cpp stored_results.cpp
  PUBLIC spindrift::core spindrift::mesh spindrift::results
  PRIVATE spindrift::io)
set_source_files_properties(python.cpp PROPERTIES COMPILE_DEFINITIONS
                            "SPINDRIFT_PYTHON=\"${SPINDRIFT_PYTHON}\"")

file(GLOB_RECURSE scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.py)
foreach(script IN LISTS scripts)
  configure_file("${script}" "${PROJECT_BINARY_DIR}/share/spindrift/${script}" COPYONLY)
endforeach()

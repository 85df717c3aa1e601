spindrift_layer(post
  SOURCES cell_search.cpp comparison.cpp point_text.cpp python.cpp sampler.cpp stored_results.cpp
          wall_resolution.cpp
  PUBLIC spindrift::core spindrift::mesh spindrift::results
  PRIVATE spindrift::io)
set_source_files_properties(python.cpp PROPERTIES COMPILE_DEFINITIONS
                            "SPINDRIFT_PYTHON=\"${SPINDRIFT_PYTHON}\"")

file(GLOB_RECURSE scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.py)
foreach(script IN LISTS scripts)
  configure_file("${script}" "${PROJECT_BINARY_DIR}/share/spindrift/${script}" COPYONLY)
endforeach()

# What `spindrift validate` runs. Results that lie among the cases are left out.
file(GLOB case_files RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/cases/*/*.yaml" "${PROJECT_SOURCE_DIR}/cases/*/*.csv"
     "${PROJECT_SOURCE_DIR}/cases/*/*.py")
foreach(file IN LISTS case_files)
  configure_file("${PROJECT_SOURCE_DIR}/${file}" "${PROJECT_BINARY_DIR}/share/spindrift/${file}" COPYONLY)
endforeach()

spindrift_layer(core
  SOURCES eigenvectors.cpp errors.cpp large_vector.cpp nested_dissection.cpp
  PUBLIC fmt::fmt
  PRIVATE Eigen3::Eigen)
if(METIS_INCLUDE_DIR AND METIS_LIBRARY)
  target_compile_definitions(spindrift_core PRIVATE SPINDRIFT_METIS)
  target_include_directories(spindrift_core SYSTEM PRIVATE "${METIS_INCLUDE_DIR}")
  target_link_libraries(spindrift_core PRIVATE "${METIS_LIBRARY}")
endif()

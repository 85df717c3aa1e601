# spindrift_layer(NAME [DEVICE] [SOURCES ...] [PUBLIC ...] [PRIVATE ...])
#
# Makes the current folder the library spindrift::NAME. Its headers are reachable only through a
# link in its own include folder, so including a layer that is not linked fails to compile.
# DEVICE marks sources that include Kokkos.
function(spindrift_layer name)
  cmake_parse_arguments(layer "DEVICE" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/${name}" SYMBOLIC)

  set(scope INTERFACE)
  if(layer_SOURCES)
    set(scope PUBLIC)
    add_library(spindrift_${name} STATIC ${layer_SOURCES})
  else()
    add_library(spindrift_${name} INTERFACE)
  endif()
  add_library(spindrift::${name} ALIAS spindrift_${name})
  target_include_directories(spindrift_${name} ${scope} "$<BUILD_INTERFACE:${include_root}>")
  target_link_libraries(spindrift_${name} ${scope} ${layer_PUBLIC})
  if(layer_PRIVATE)
    target_link_libraries(spindrift_${name} PRIVATE ${layer_PRIVATE})
  endif()
  set_target_properties(spindrift_${name} PROPERTIES EXPORT_NAME ${name})
  if(layer_DEVICE)
    spindrift_device_target(spindrift_${name})
  endif()
endfunction()

# spindrift_test(NAME [DEVICE] SOURCES ... LINK ...)
#
# Adds the Catch2 program test-NAME. DEVICE marks sources that include Kokkos, and initialises it.
function(spindrift_test name)
  cmake_parse_arguments(test "DEVICE" "" "SOURCES;LINK" ${ARGN})
  add_executable(test-${name} ${test_SOURCES})
  target_link_libraries(test-${name} PRIVATE spindrift_test_support ${test_LINK})
  if(test_DEVICE)
    spindrift_device_target(test-${name})
    target_link_libraries(test-${name} PRIVATE spindrift_device_main)
  else()
    # Catch2's macros take long to optimise, and the work is done in the layers.
    target_compile_options(test-${name} PRIVATE -O0)
    target_link_libraries(test-${name} PRIVATE spindrift_host_main)
  endif()
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

# spindrift_python_test(NAME FILE)
#
# Adds a pytest file as the test NAME. It finds the programs in the folder $SPINDRIFT_BIN.
function(spindrift_python_test name file)
  cmake_path(ABSOLUTE_PATH file)
  add_test(NAME ${name} COMMAND "${SPINDRIFT_PYTHON}" -m pytest -q -p no:cacheprovider "${file}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
               "SPINDRIFT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "SPINDRIFT_MPIRUN=${MPIEXEC_EXECUTABLE}"
               "SPINDRIFT_SANITIZED=$<BOOL:${SPINDRIFT_SANITIZE}>")
endfunction()

# Adds every folder that matches a pattern and holds a CMakeLists.txt.
function(spindrift_add_subdirectories pattern)
  file(GLOB lists CONFIGURE_DEPENDS "${pattern}/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# spindrift_layer(NAME [DEVICE] SOURCES ... [PUBLIC ...] [PRIVATE ...])
#
# Makes the current folder the library spindrift::NAME. Its headers are reachable only through a
# link in its own include folder, so including a layer that is not linked fails to compile.
# DEVICE marks sources that include Kokkos.
function(spindrift_layer name)
  cmake_parse_arguments(layer "DEVICE" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/${name}" SYMBOLIC)

  add_library(spindrift_${name} STATIC ${layer_SOURCES})
  add_library(spindrift::${name} ALIAS spindrift_${name})
  target_include_directories(spindrift_${name} PUBLIC "${include_root}")
  target_link_libraries(spindrift_${name} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()

# spindrift_test(NAME [DEVICE] SOURCES ... LINK ...)
#
# Adds the Catch2 program test-NAME. DEVICE marks sources that include Kokkos.
function(spindrift_test name)
  cmake_parse_arguments(test "DEVICE" "" "SOURCES;LINK" ${ARGN})
  add_executable(test-${name} ${test_SOURCES})
  target_link_libraries(test-${name} PRIVATE spindrift_test_support ${test_LINK})
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

# Adds every folder that matches a pattern and holds a CMakeLists.txt.
function(spindrift_add_subdirectories pattern)
  file(GLOB lists CONFIGURE_DEPENDS "${pattern}/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

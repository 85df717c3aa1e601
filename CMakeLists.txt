cmake_minimum_required(VERSION 3.22)
project(Spindrift VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Options)
include(Dependencies)
include(Layers)

add_subdirectory(src)
spindrift_add_subdirectories(apps)
if(SPINDRIFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

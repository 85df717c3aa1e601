# Finds PT-Scotch, and makes the target PTScotch::PTScotch.
find_path(PTScotch_INCLUDE_DIR ptscotch.h PATH_SUFFIXES scotch)
foreach(library ptscotch scotch ptscotcherr)
  find_library(PTScotch_${library} ${library})
endforeach()
if(PTScotch_INCLUDE_DIR)
  file(STRINGS "${PTScotch_INCLUDE_DIR}/scotch.h" version_line REGEX "^#define SCOTCH_VERSION ")
  string(REGEX MATCH "[0-9]+" PTScotch_VERSION "${version_line}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PTScotch VERSION_VAR PTScotch_VERSION
  REQUIRED_VARS PTScotch_INCLUDE_DIR PTScotch_ptscotch PTScotch_scotch PTScotch_ptscotcherr)

if(PTScotch_FOUND AND NOT TARGET PTScotch::PTScotch)
  add_library(PTScotch::PTScotch INTERFACE IMPORTED)
  target_include_directories(PTScotch::PTScotch INTERFACE "${PTScotch_INCLUDE_DIR}")
  target_link_libraries(PTScotch::PTScotch INTERFACE
                        "${PTScotch_ptscotch}" "${PTScotch_scotch}" "${PTScotch_ptscotcherr}")
endif()

# The host compiler builds everything but the targets given to spindrift_device_target(). Host
# code has the same flags in every preset, so ccache compiles it once for all of them.

find_program(SPINDRIFT_CCACHE ccache)
if(SPINDRIFT_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let another checkout hit the cache. ccache cannot see what -march=native means,
  # so each processor has its own entries.
  cmake_host_system_information(RESULT processor QUERY PROCESSOR_DESCRIPTION)
  string(MD5 processor "${processor}")
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 CCACHE_NAMESPACE=${processor}
      "${SPINDRIFT_CCACHE}")
endif()

include(DeviceTarget)

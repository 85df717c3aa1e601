set(SPINDRIFT_SLICE_WIDTH "" CACHE STRING "Rows in a slice, a power of two; empty suits the back end")

spindrift_layer(device DEVICE
  SOURCES memory.cpp packed_indices.cpp profile.cpp readback.cpp scratch.cpp session.cpp slices.cpp
          streams.cpp
  PUBLIC spindrift::core Kokkos::kokkos)
if(SPINDRIFT_SLICE_WIDTH)
  target_compile_definitions(spindrift_device PUBLIC SPINDRIFT_SLICE_WIDTH=${SPINDRIFT_SLICE_WIDTH})
endif()

spindrift_layer(dns DEVICE
  SOURCES
    derived.cpp domain.cpp fft.cpp line_scheme.cpp mean_flow.cpp measures.cpp poisson.cpp
    profiles.cpp projection.cpp running_means.cpp solver.cpp spectrum.cpp sweeper.cpp terms.cpp transform.cpp
    transport.cpp transposition.cpp
  PUBLIC spindrift::comm spindrift::compact
  PRIVATE spindrift::linalg)
if(SPINDRIFT_FFT_LIBRARY)
  target_compile_definitions(spindrift_dns PRIVATE SPINDRIFT_FFT)
  target_include_directories(spindrift_dns SYSTEM PRIVATE "${SPINDRIFT_FFT_INCLUDE_DIR}")
  target_link_libraries(spindrift_dns PRIVATE "${SPINDRIFT_FFT_LIBRARY}")
endif()

spindrift_layer(physics DEVICE
  SOURCES k_epsilon.cpp k_omega_sst.cpp rotating_frames.cpp scalar_equation.cpp sources.cpp
          spalart_allmaras.cpp turbulence.cpp wall_functions.cpp
  PUBLIC spindrift::fv)

spindrift_layer(physics DEVICE
  SOURCES algebraic_subgrid.cpp dynamic_coefficients.cpp filter.cpp hybrid_share.cpp k_epsilon.cpp
          k_equation.cpp k_omega_sst.cpp rotating_frames.cpp scalar_equation.cpp sources.cpp
          spalart_allmaras.cpp turbulence.cpp wall_functions.cpp
  PUBLIC spindrift::fv)

# Spindrift results: the case as it ran.
format: 1
mesh:
  box:
    min: [0, 0, 0]
    max: [6.283185307179586, 6.283185307179586, 6.283185307179586]
    cells: [6, 6, 4]
    periodic: [x, y, z]
    grading: [1, 1, 1]
  refine: 1
  scale: 1
fluid:
  nu: 0.000625
boundaries: {}
initial:
  U: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]
solver:
  algorithm: dns
  time: {end: 0.4, step: 0.05, start: 0}
  poisson: auto
schemes:
  time: ab3
  spectral_viscosity: 0
monitors:
  flow: {type: kinetic_energy}
  spectrum: {type: spectrum}
output: {}
turbulence:
  model: laminar

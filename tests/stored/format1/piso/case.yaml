# Spindrift results: the case as it ran.
format: 1
mesh:
  box:
    min: [0, 0, 0]
    max: [6.283185307179586, 6.283185307179586, 0.1]
    cells: [6, 6, 1]
    periodic: [x, y]
    grading: [1, 1, 1]
  patches:
    sides: [zmin, zmax]
  refine: 1
  scale: 1
fluid:
  nu: 0.1
boundaries:
  sides: {type: empty}
initial:
  U: ["sin(x)*cos(y)", "-cos(x)*sin(y)", 0]
  p: "(cos(2*x) + cos(2*y))/4"
  potential_flow: false
solver:
  algorithm: piso
  time: {end: 0.4, step: 0.05, start: 0}
  non_orthogonal_correctors: 0
  momentum_predictor: true
  correctors: 2
schemes:
  time: backward
  flux_correction: consistent
  convection: {U: linear}
  laplacian: corrected
  gradient: gauss
  transposed_stress: false
linear:
  p:
    tolerance: 1e-13
    relative: 0
    method: cg
    preconditioner: auto
    kernels: fused
    smoother: auto
    precision: double
    projection: 0
    rebuild: blocking
    max_iterations: 1000
    final: {tolerance: 1e-13, relative: 0, max_iterations: 1000}
  U: {tolerance: 1e-13, relative: 0, method: bicgstab, preconditioner: auto, kernels: fused, precision: double, max_iterations: 1000}
output:
  means_from: 0
turbulence:
  model: laminar

# Spindrift results: the case as it ran.
format: 1
mesh:
  box:
    min: [0, 0, 0]
    max: [6, 0.5, 0.1]
    cells: [8, 4, 1]
    grading: [3, 1, 1]
  patches:
    inlet: [xmin]
    outlet: [xmax]
    wall: [ymin]
    centre: [ymax]
    sides: [zmin, zmax]
  refine: 1
  scale: 1
fluid:
  nu: 0.0001
boundaries:
  inlet:
    type: inlet
    U: [1, 0, 0]
    p: zeroGradient
    intensity: 0.05
    viscosity_ratio: 10
  outlet: {type: outlet, p: 0, U: inletOutlet, k: zeroGradient, omega: zeroGradient}
  wall: {type: wall, U: noSlip, p: zeroGradient, nut: nutkWallFunction, k: kqRWallFunction, omega: omegaWallFunction}
  centre: {type: symmetry}
  sides: {type: empty}
solver:
  algorithm: simple
  iterations: 8
  non_orthogonal_correctors: 0
  momentum_predictor: true
  consistent: true
  relaxation: {U: 0.9, p: 1, k: 0.7, omega: 0.7}
  converged: {residuals: 1e-05, plateau: 0.005}
output: {}
turbulence:
  model: kOmegaSST
monitors:
  drag:
    type: forces
    patches: [wall]
    density: 1
    pressure: 0
    speed: 1
    area: 1
    length: 1
    centre: [0, 0, 0]
    drag: [1, 0, 0]
    lift: [0, 1, 0]
linear:
  p: {tolerance: 1e-13, relative: 0, method: cg, preconditioner: auto, kernels: fused, smoother: auto, precision: double, projection: 0, rebuild: blocking, max_iterations: 1000}
  U: {tolerance: 1e-13, relative: 0, method: sweeps, preconditioner: auto, kernels: fused, max_iterations: 1000}
  k: {tolerance: 1e-13, relative: 0, method: sweeps, preconditioner: auto, kernels: fused, max_iterations: 1000}
  omega: {tolerance: 1e-13, relative: 0, method: sweeps, preconditioner: auto, kernels: fused, max_iterations: 1000}
initial:
  potential_flow: true
  U: [0, 0, 0]
  p: 0
  k: 0.0037500000000000007
  omega: 3.750000000000001
schemes:
  convection: {U: bounded linearUpwind, k: bounded upwind, omega: bounded upwind}
  laplacian: corrected
  gradient: {default: gauss, U: cellLimited gauss 1}
  transposed_stress: true

# Spindrift results: the case as it ran.
format: 1
mesh:
  box:
    min: [0, 0, 0]
    max: [1, 1, 0.01]
    cells: [6, 6, 1]
    grading:
      -
        - {ratio: 6, length: 1, cells: 1}
        - {ratio: 0.16666666666666666, length: 1, cells: 1}
      -
        - {ratio: 6, length: 1, cells: 1}
        - {ratio: 0.16666666666666666, length: 1, cells: 1}
      - 1
  patches:
    hot: [xmin]
    cold: [xmax]
    insulated: [ymin, ymax]
    sides: [zmin, zmax]
  refine: 1
  scale: 1
fluid:
  nu: 0.71
scalars:
  T: {prandtl: 0.71, rho_cp: 1, bounds: auto}
buoyancy:
  gravity: [0, -710, 0]
  expansion: 1
  reference: 0.5
  field: T
  pressure: balanced
boundaries:
  hot: {type: wall, T: 1, U: noSlip, p: zeroGradient}
  cold: {type: wall, T: 0, U: noSlip, p: zeroGradient}
  insulated: {type: wall, U: noSlip, p: zeroGradient, T: zeroGradient}
  sides: {type: empty}
solver:
  algorithm: simple
  iterations: 8
  non_orthogonal_correctors: 0
  momentum_predictor: true
  consistent: true
  relaxation: {U: 0.9, p: 1, T: 0.9}
  converged: {residuals: 1e-05, plateau: 0.005}
schemes:
  convection: {U: bounded linear, T: bounded linear}
  laplacian: corrected
  gradient: {default: gauss, U: cellLimited gauss 1}
  transposed_stress: true
monitors:
  hot:
    type: wall_flux
    patches: [hot]
  cold:
    type: wall_flux
    patches: [cold]
linear:
  p: {tolerance: 1e-13, relative: 0, method: cg, preconditioner: auto, kernels: fused, smoother: auto, precision: double, projection: 0, rebuild: blocking, max_iterations: 1000}
  U: {tolerance: 1e-13, relative: 0, method: sweeps, preconditioner: auto, kernels: fused, max_iterations: 1000}
  T: {tolerance: 1e-13, relative: 0, method: bicgstab, preconditioner: auto, kernels: fused, precision: double, max_iterations: 1000}
turbulence:
  model: laminar
initial:
  hydrostatic: true
  potential_flow: true
  U: [0, 0, 0]
  p: 0
  T: 0.5
output: {}

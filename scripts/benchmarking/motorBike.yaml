# The twin of OpenFOAM's motorBike tutorial, started from potential flow. The benchmark sets the mesh.
format: 1
numerics: openfoam

mesh:
  file: motorBike

fluid:
  nu: 1.5e-5

turbulence:
  model: kOmegaSST

boundaries:
  inlet: {type: inlet, U: [20, 0, 0], k: 0.24, omega: 1.78}
  outlet:
    type: outlet
    k: {type: inletOutlet, inlet_value: 0.24}
    omega: {type: inletOutlet, inlet_value: 1.78}
  lowerWall: {type: wall, U: [20, 0, 0]}
  motorBikeGroup: {type: wall}
  upperWall: {type: slip}
  frontAndBack: {type: slip}

solver:
  algorithm: simple
  acceleration: none
  precision: mixed
  iterations: 500
  relaxation: {U: 0.9, k: 0.7, omega: 0.7}
  converged: {}

schemes:
  convection: {U: bounded linearUpwindV, k: bounded upwind, omega: bounded upwind}
  gradient: {default: gauss, U: cellLimited gauss 1}

linear:
  p: {tolerance: 1e-7, relative: 0.01}
  U: &others {tolerance: 1e-8, relative: 0.1}
  k: *others
  omega: *others

monitors:
  bike: {type: forces, patches: [motorBikeGroup], speed: 20, area: 0.75, length: 1.42,
         centre: [0.72, 0, 0], lift: [0, 0, 1]}

# The turbulent boundary layer on a flat plate at Re 5 million a metre, resolved down to the wall:
# case 2DZP of NASA's Turbulence Modeling Resource.
format: 1

mesh:
  vertices: [[-1/3, 0, 0], [0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0], [-1/3, 1, 0],
             [-1/3, 0, 1], [0, 0, 1], [2, 0, 1], [2, 1, 1], [0, 1, 1], [-1/3, 1, 1]]
  blocks:                       # the first cells are a micrometre high, and their y+ is 0.1
    - {vertices: [0, 1, 4, 5, 6, 7, 10, 11], cells: [16, 96, 1], grading: [1/15, 1.2e5, 1]}
    - {vertices: [1, 2, 3, 4, 7, 8, 9, 10], cells: [64, 96, 1], grading: [25, 1.2e5, 1]}
  patches:
    inlet: [[0, 5, 11, 6]]
    outlet: [[2, 3, 9, 8], [5, 4, 10, 11], [4, 3, 9, 10]]
    ahead: [[0, 1, 7, 6]]
    plate: [[1, 2, 8, 7]]

fluid:
  nu: 2e-7

turbulence:
  model: kOmegaSST              # check.py also runs SpalartAllmaras

boundaries:
  inlet: {type: inlet, U: [1, 0, 0], k: 2.25e-7, omega: 125}
  outlet: {type: outlet, U: zeroGradient}
  ahead: {type: symmetry}
  plate: {type: wall, nut: nutLowReWallFunction}
  defaultFaces: {type: empty}

initial:
  U: [1, 0, 0]

solver:
  algorithm: simple
  iterations: 20000
  relaxation: {U: 0.97, k: 0.9, omega: 0.9}
  converged:
    force: {monitor: plate, steps: 200, within: 2e-4}

schemes:
  gradient: gauss

monitors:
  plate: {type: forces, patches: [plate], area: 2}

output:
  fields: [wallShearStress, yPlus]

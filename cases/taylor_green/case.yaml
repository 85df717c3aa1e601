# The decaying Taylor-Green vortex, an exact solution: U falls as exp(-2 nu t).
format: 1

mesh:
  box: {min: [0, 0, 0], max: [2*pi, 2*pi, 0.1], cells: [64, 64, 1], periodic: [x, y]}
  patches:
    sides: [zmin, zmax]
  # To try a smoothly distorted mesh, add this and one non-orthogonal corrector:
  # map: ["x + 0.3*sin(x)*sin(y)", "y + 0.3*sin(x)*sin(y)", z]

fluid:
  nu: 0.1

boundaries:
  sides: {type: empty}

initial:
  U: ["sin(x)*cos(y)", "-cos(x)*sin(y)", 0]
  p: "(cos(2*x) + cos(2*y))/4"

solver:
  algorithm: piso
  time: {end: 1, step: 0.02}

schemes:                        # together, these two are second order in time
  time: backward
  flux_correction: consistent

linear:
  p: {tolerance: 1e-9}
  U: {tolerance: 1e-10}

# Turbulent flow between two walls at Re_tau 180, at a constant flow rate, by direct simulation.
# check.py compares it with Moser, Kim and Mansour (1999).
format: 1

mesh:
  box: {min: [0, -1, 0], max: [2*pi, 1, pi], cells: [80, 64, 64], periodic: [x, z]}
  map: [x, "tanh(1.7*y)/tanh(1.7)", z]      # the cells at the walls are 1.3 wall units high
  patches:
    walls: [ymin, ymax]

fluid: {nu: 2/5585}           # the bulk Reynolds number of the reference

boundaries:
  walls: {type: wall}

sources:
  drive: {type: mean_velocity, U: [1, 0, 0]}

initial:                      # a blunt profile, with streaks and rolls that soon break down
  U:
    - "(1 - y^8) * (1.125 + 0.2*cos(6*z + sin(2*x)) + 0.1*sin(4*z + 1 + 3*x + 2*y))"
    - "(1 - y^2) * (0.2*sin(6*z + x + 3*y) + 0.1*cos(2*x + 10*z))"
    - "(1 - y^4) * (0.2*sin(2*x + 4*y + 2*z) + 0.1*cos(5*x - 8*z + y))"

solver:
  algorithm: dns
  time: {end: 300, step: 0.02, max_courant: 1.6}

schemes:
  time: rk4
  spectral_viscosity: [4, 0, 0]   # or the shortest waves along x pile up in v beside the walls

monitors:
  flow: {type: kinetic_energy}
  profiles: {type: profiles, axis: y, from: 80}
  spectrum: {type: spectrum}

output:
  every: 50

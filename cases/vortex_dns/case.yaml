# The Taylor-Green vortex at Re 1600, which breaks down into turbulence, by direct simulation.
# check.py compares it with a spectral run on 512^3 points.
format: 1

mesh:
  box: {min: [0, 0, 0], max: [2*pi, 2*pi, 2*pi], cells: [128, 128, 128], periodic: [x, y, z]}

fluid: {nu: 1/1600}

boundaries: {}

initial:
  U: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]

solver:
  algorithm: dns
  time: {end: 20, step: 0.02, max_courant: 1.6}

schemes:
  time: rk4                   # the longest steps for its cost
  spectral_viscosity: 0       # raise it on coarser meshes, for an implicit LES

monitors:
  flow: {type: kinetic_energy}
  spectrum: {type: spectrum}

output:
  every: 10
  fields: [Q]

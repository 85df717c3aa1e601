# The Taylor-Green vortex at Re 1600, which breaks down into turbulence, by finite-volume LES.
# check.py in cases/vortex_dns compares it with a spectral run on 512^3 points.
format: 1

mesh:
  box: {min: [0, 0, 0], max: [2*pi, 2*pi, 2*pi], cells: [128, 128, 128], periodic: [x, y, z]}

fluid: {nu: 1/1600}

turbulence: {model: WALE}

boundaries: {}

initial:
  U: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]
  p: "(cos(2*x) + cos(2*y)) * (cos(2*z) + 2) / 16"

solver:
  algorithm: piso
  time: {end: 20, step: 0.02, max_courant: 0.8}

monitors:
  flow: {type: kinetic_energy}
  spectrum: {type: spectrum}

output:
  every: 10
  fields: [Q]

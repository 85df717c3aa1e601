# Graetz's problem: Poiseuille's flow enters a plane channel whose walls are hotter. The flow is
# given, and only the temperature is solved for. Half of the channel is meshed.
format: 1

mesh:
  box: {min: [0, 0, 0], max: [400, 1, 1], cells: [200, 30, 1], grading: [20, 1/3, 1]}
  patches:
    inlet: [xmin]
    outlet: [xmax]
    centre: [ymin]
    wall: [ymax]
    sides: [zmin, zmax]

scalars:
  T: {diffusivity: 1/500}

boundaries:
  inlet: {type: inlet, U: [1.5*(1 - y^2), 0, 0], T: 0}
  outlet: {type: outlet}
  centre: {type: symmetry}
  wall: {type: wall, T: 1}      # or {type: flux, flux: 1}
  sides: {type: empty}

initial:
  U: [1.5*(1 - y^2), 0, 0]

solver:
  algorithm: simple
  frozen_flow: true

monitors:
  wall: {type: wall_flux, patches: [wall]}
  outlet: {type: bulk, patches: [outlet]}

output:
  fields: [wallFlux]

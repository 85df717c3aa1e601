# Flow into a plane channel at Re 20, which develops into Poiseuille's parabola.
# Only the lower half is meshed.
format: 1

mesh:
  box: {min: [0, 0, 0], max: [6, 0.5, 0.1], cells: [90, 20, 1], grading: [3, 1, 1]}
  patches:
    inlet: [xmin]
    outlet: [xmax]
    wall: [ymin]
    centre: [ymax]
    sides: [zmin, zmax]

fluid:
  nu: 0.05

boundaries:
  inlet: {type: inlet, U: ["min(t, 1)", 0, 0]}    # values may depend on x, y, z and t
  outlet: {type: outlet, p: 0}
  wall: {type: wall}
  centre: {type: symmetry}
  sides: {type: empty}

solver:
  algorithm: piso
  time: {end: 8, step: 0.005, max_courant: 0.5, max_step: 0.02}   # the step adapts

output:
  every: 2

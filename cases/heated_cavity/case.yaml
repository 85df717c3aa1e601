# Natural convection in a square cavity with a hot and a cold side (de Vahl Davis 1983).
# Lengths are in units of the side and times in those of thermal diffusion, so the Rayleigh number
# is gravity over nu, and the mean flux through the hot wall is the Nusselt number.
format: 1

mesh:
  box:
    min: [0, 0, 0]
    max: [1, 1, 0.01]
    cells: [80, 80, 1]
    grading:
      - [{ratio: 6}, {ratio: 1/6}]
      - [{ratio: 6}, {ratio: 1/6}]
      - 1
  patches:
    hot: [xmin]
    cold: [xmax]
    insulated: [ymin, ymax]
    sides: [zmin, zmax]

fluid:
  nu: 0.71

scalars:
  T: {prandtl: 0.71}            # or a diffusivity

buoyancy:
  gravity: [0, -0.71 * 1e6, 0]  # Ra 1e6
  expansion: 1                  # or a density, from a table
  reference: 0.5

boundaries:
  hot: {type: wall, T: 1}
  cold: {type: wall, T: 0}
  insulated: {type: wall}
  sides: {type: empty}

solver:
  algorithm: simple

schemes:
  convection: {U: bounded linear, T: bounded linear}

monitors:
  hot: {type: wall_flux, patches: [hot]}
  cold: {type: wall_flux, patches: [cold]}

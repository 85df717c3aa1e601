# Wind through a wood. Run it with the program that canopy.cpp makes.
format: 1

mesh:
  box: {min: [0, 0, 0], max: [200, 40, 1], cells: [50, 20, 1]}
  patches: {inlet: [xmin], outlet: [xmax], ground: [ymin], sky: [ymax], sides: [zmin, zmax]}
  zones:
    wood: {box: {min: [40, 0, 0], max: [120, 16, 1]}}

fluid: {nu: 0.5}                # an eddy viscosity
scalars:
  humidity: {prandtl: 1}

boundaries:
  inlet: {type: inlet, U: [3, 0, 0], humidity: 0.4}
  outlet: {type: outlet}
  ground: {type: wall}
  sky: {type: slip}
  sides: {type: empty}

sources:
  leaves:
    type: source
    zone: wood
    function: leaf_drag
    parameters: {cd: 0.2, leaf_area: 0.5, height: 16}
  vapour:
    type: source
    zone: wood
    field: humidity
    function: transpiration
    parameters: {transfer: 0.01}

solver: {algorithm: simple, converged: {residuals: 1e-8}}

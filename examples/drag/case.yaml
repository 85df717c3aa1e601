format: 1

mesh: {file: cylinder.msh}      # a flat mesh becomes one layer of cells, 1 m deep
fluid: {nu: 1e-3}

boundaries:
  inlet: {type: inlet, U: ["4*0.3*y*(0.41 - y)/0.41^2", 0, 0]}
  outlet: {type: outlet}
  walls: {type: wall}
  cylinder: {type: wall}

solver: {algorithm: simple}
schemes: {convection: {U: bounded linear}, gradient: {U: leastSquares}}

monitors:
  cylinder: {type: forces, patches: [cylinder], speed: 0.2, area: 0.1}   # the mean speed; D x 1 m

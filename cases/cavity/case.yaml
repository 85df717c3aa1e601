# The lid-driven cavity at Re 1000, run until it is steady.
format: 1

mesh:
  box:
    min: [0, 0, 0]
    max: [1, 1, 0.01]
    cells: [96, 96, 1]          # one cell thick, with empty sides: a 2D case
    grading:                    # cells at the walls are a third the size of those in the middle
      - [{length: 1, ratio: 3}, {length: 1, ratio: 1/3}]
      - [{length: 1, ratio: 3}, {length: 1, ratio: 1/3}]
      - 1
  patches:                      # names for the box's sides
    lid: [ymax]
    walls: [xmin, xmax, ymin]
    sides: [zmin, zmax]

fluid:
  nu: 1/1000                    # any number may be an expression

boundaries:
  lid: {type: wall, U: [1, 0, 0]}
  walls: {type: wall}
  sides: {type: empty}

solver:
  algorithm: piso
  time: {end: 50, step: 0.008}
  pressure_reference: {point: [0.5, 0.5, 0.005], value: 0}

output:
  every: 10                     # in simulated time; the last step is always written

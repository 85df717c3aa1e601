# Swirling flow through a cone of half-angle 10 degrees: the experiment of Clausen, Koh and Wood (1993),
# case 60 of the ERCOFTAC Classic Collection. A straight pipe carries the outlet away from it.
# `--set mesh.refine=4` gives the 3.2 million cells of the benchmark.
format: 1

tables:
  radius: {rows: [[0, 0.13], [0.51, 0.13 + 0.51*tan(pi/18)]]}
  measured:                     # at the inlet, by millimetres from the wall, in m/s
    columns: [y, axial, swirl]
    rows: [[0, 0, 0], [1, 7.62, 4.97], [2, 8.84, 6.01], [3, 9.59, 6.39], [5, 10.84, 6.79],
           [7, 11.64, 6.81], [10, 12.18, 6.76], [14, 12.43, 6.58], [20, 12.35, 6.15],
           [30, 12.20, 5.51], [40, 12.07, 4.94], [60, 11.86, 3.59], [80, 11.55, 2.59],
           [100, 11.46, 1.49], [110, 11.25, 0.85], [130, 11.25, 0]]
  energy:                       # likewise, as k over the square of the mean speed
    rows: [[4, 0.00741], [6, 0.00516], [8, 0.00334], [10, 0.00194], [12, 0.00102],
           [14, 0.00060], [20, 0.00030]]

mesh:                           # a pipe of radius 1, as a core and a ring of four blocks, then widened
  vertices: [[0.55, 0, -0.025], [0, 0.55, -0.025], [-0.55, 0, -0.025], [0, -0.55, -0.025],
             [1, 0, -0.025], [0, 1, -0.025], [-1, 0, -0.025], [0, -1, -0.025],
             [0.55, 0, 1.01], [0, 0.55, 1.01], [-0.55, 0, 1.01], [0, -0.55, 1.01],
             [1, 0, 1.01], [0, 1, 1.01], [-1, 0, 1.01], [0, -1, 1.01]]
  blocks:
    - vertices: [0, 1, 2, 3, 8, 9, 10, 11]
      cells: [12, 12, 54]
      grading: [1, 1, &along [{length: 0.025, cells: 4}, {length: 0.51, cells: 38, ratio: 3.5},
                              {length: 0.5, cells: 12, ratio: 2.5}]]
    - {vertices: [0, 4, 5, 1, 8, 12, 13, 9], cells: &ring [16, 12, 54], grading: &fine [1/5, 1, *along]}
    - {vertices: [1, 5, 6, 2, 9, 13, 14, 10], cells: *ring, grading: *fine}
    - {vertices: [2, 6, 7, 3, 10, 14, 15, 11], cells: *ring, grading: *fine}
    - {vertices: [3, 7, 4, 0, 11, 15, 12, 8], cells: *ring, grading: *fine}
  edges:
    - {between: [4, 5], arc: [0.6, 0.8, -0.025]}
    - {between: [5, 6], arc: [-0.6, 0.8, -0.025]}
    - {between: [6, 7], arc: [-0.6, -0.8, -0.025]}
    - {between: [7, 4], arc: [0.6, -0.8, -0.025]}
    - {between: [12, 13], arc: [0.6, 0.8, 1.01]}
    - {between: [13, 14], arc: [-0.6, 0.8, 1.01]}
    - {between: [14, 15], arc: [-0.6, -0.8, 1.01]}
    - {between: [15, 12], arc: [0.6, -0.8, 1.01]}
    - {between: [0, 1], arc: [0.33, 0.33, -0.025]}
    - {between: [1, 2], arc: [-0.33, 0.33, -0.025]}
    - {between: [2, 3], arc: [-0.33, -0.33, -0.025]}
    - {between: [3, 0], arc: [0.33, -0.33, -0.025]}
    - {between: [8, 9], arc: [0.33, 0.33, 1.01]}
    - {between: [9, 10], arc: [-0.33, 0.33, 1.01]}
    - {between: [10, 11], arc: [-0.33, -0.33, 1.01]}
    - {between: [11, 8], arc: [0.33, -0.33, 1.01]}
  refine: 1
  map: [x*radius(z), y*radius(z), z]
  patches:
    inlet: [[0, 1, 2, 3], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]]
    outlet: [[8, 9, 10, 11], [8, 12, 13, 9], [9, 13, 14, 10], [10, 14, 15, 11], [11, 15, 12, 8]]
    wall: [[4, 5, 13, 12], [5, 6, 14, 13], [6, 7, 15, 14], [7, 4, 12, 15]]

fluid:
  nu: 1.5e-5

turbulence:
  model: kEpsilon

boundaries:
  inlet:
    type: inlet
    U:
      - -measured.swirl(130 - 1000*hypot(x, y))*sin(atan2(y, x))
      - measured.swirl(130 - 1000*hypot(x, y))*cos(atan2(y, x))
      - measured.axial(130 - 1000*hypot(x, y))
    k: 11.6^2*energy(130 - 1000*hypot(x, y))
    viscosity_ratio: 14.5       # after Page, Giroux and Masse (1996), as dissipation was not measured
  outlet: {type: outlet}
  wall: {type: wall}

solver:
  algorithm: simple

schemes:
  gradient: gauss

monitors:
  inlet: {type: patch_average, patches: [inlet]}

output:
  fields: [yPlus]

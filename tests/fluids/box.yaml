# A unit square with four walls, for the tests to fill.
format: 1
mesh:
  box: {min: [0, 0, 0], max: [1, 1, 0.1], cells: [24, 24, 1]}
  patches: {left: [xmin], right: [xmax], floor: [ymin], lid: [ymax], sides: [zmin, zmax]}
fluid: {nu: 0.01}
scalars:
  T: {diffusivity: 1}
boundaries:
  left: {type: wall}
  right: {type: wall}
  floor: {type: wall}
  lid: {type: wall}
  sides: {type: empty}
solver: {algorithm: simple}

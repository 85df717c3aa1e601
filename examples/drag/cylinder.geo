// A cylinder in a channel: case 2D-1 of Schaefer and Turek (1996). Lengths are in metres.
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 2.2, 0.41};
Disk(2) = {0.2, 0.2, 0, 0.05};
BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;};

// These names become the patches.
e = 1e-3;
cylinder() = Curve In BoundingBox{0.1, 0.1, -e, 0.3, 0.3, e};
Physical Curve("cylinder") = {cylinder()};
Physical Curve("inlet") = Curve In BoundingBox{-e, -e, -e, e, 1, e};
Physical Curve("outlet") = Curve In BoundingBox{2.2 - e, -e, -e, 3, 1, e};
Physical Curve("walls") = {Curve In BoundingBox{-e, -e, -e, 3, e, e},
                           Curve In BoundingBox{-e, 0.41 - e, -e, 3, 1, e}};
Physical Surface("fluid") = {3};

// Quadrangles of 2 mm on the cylinder, and of 12 mm far from it.
Field[1] = MathEval;
Field[1].F = "Min(0.012, 0.002 + 0.06*(Sqrt((x - 0.2)^2 + (y - 0.2)^2) - 0.05))";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.RecombineAll = 1;

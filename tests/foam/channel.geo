// A plane channel: tetrahedra between two layers of prisms.
Point(1) = {0, 0, 0}; Point(2) = {2, 0, 0}; Point(3) = {2, 0, 0.4}; Point(4) = {0, 0, 0.4};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1, 2, 3, 4};
Plane Surface(1) = {1};
low[] = Extrude {0, 0.15, 0} { Surface{1}; Layers{4}; Recombine; };
core[] = Extrude {0, 0.7, 0} { Surface{low[0]}; };
high[] = Extrude {0, 0.15, 0} { Surface{core[0]}; Layers{4}; Recombine; };
Mesh.CharacteristicLengthMax = 0.08;

Physical Surface("no slip") = {1, high[0]};
Physical Surface("sides") = {low[2], core[2], high[2], low[4], core[4], high[4]};
Physical Surface("outlet") = {low[3], core[3], high[3]};
Physical Surface("inlet") = {low[5], core[5], high[5]};
Physical Volume("fluid") = {low[1], core[1], high[1]};
Physical Volume("core") = {core[1]};

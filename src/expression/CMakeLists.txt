spindrift_layer(expression
  SOURCES delaunay.cpp expression.cpp parser.cpp table.cpp
  PUBLIC spindrift::core)

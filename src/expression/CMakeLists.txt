spindrift_layer(expression SOURCES expression.cpp parser.cpp PUBLIC spindrift::core)

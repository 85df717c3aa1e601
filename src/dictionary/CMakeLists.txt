spindrift_layer(dictionary
  SOURCES arithmetic.cpp dictionary.cpp field_values.cpp includes.cpp reader.cpp scopes.cpp units.cpp
          values.cpp
  PUBLIC spindrift::io)

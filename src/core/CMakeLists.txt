spindrift_layer(core SOURCES errors.cpp large_vector.cpp PUBLIC fmt::fmt)

spindrift_layer(core SOURCES errors.cpp PUBLIC fmt::fmt)

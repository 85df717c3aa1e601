spindrift_layer(comm DEVICE SOURCES courier.cpp halo.cpp shuffle.cpp PUBLIC spindrift::device spindrift::ranks)

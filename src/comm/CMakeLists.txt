spindrift_layer(comm DEVICE SOURCES halo.cpp shuffle.cpp PUBLIC spindrift::device spindrift::ranks)

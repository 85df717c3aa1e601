spindrift_layer(comm DEVICE SOURCES halo.cpp PUBLIC spindrift::device spindrift::ranks)

spindrift_layer(io
  SOURCES foam_file.cpp foam_tokeniser.cpp input_file.cpp polymesh_boundary.cpp polymesh_reader.cpp
          polymesh_writer.cpp
  PUBLIC spindrift::mesh
  PRIVATE ZLIB::ZLIB)

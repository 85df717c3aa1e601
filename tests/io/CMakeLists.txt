spindrift_test(io
  SOURCES polymesh_reader_test.cpp polymesh_writer_test.cpp
  LINK spindrift::io spindrift_mesh_samples ZLIB::ZLIB)

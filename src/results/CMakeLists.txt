spindrift_layer(results
  SOURCES
    cell_shapes.cpp files.cpp folder.cpp hdf5.cpp history.cpp mesh_file.cpp paraview_series.cpp
    results_writer.cpp state_file.cpp text.cpp vtk_grids.cpp
  PUBLIC spindrift::core spindrift::mesh
  PRIVATE HDF5::HDF5 nlohmann_json::nlohmann_json)

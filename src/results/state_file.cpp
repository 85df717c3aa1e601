#include "results/state_file.hpp"

#include <fmt/core.h>

namespace spindrift {

void writeState(Hdf5File& file, const State& state) {
  file.setAttribute("step", state.step);
  file.setAttribute("time", state.time);
  file.setAttribute("time_step", state.timeStep);
  file.createGroup("boundary");
  file.createGroup("restart");
  for (const auto& [name, field] : state.fields) {
    file.write(name, field.cells, field.components);
    file.write("boundary/" + name, field.boundary, field.components);
  }
  for (const auto& [name, values] : state.restart) file.write("restart/" + name, values);
}

State readState(const Hdf5File& file, const HostMesh& mesh) {
  State state;
  state.step = file.attribute<std::int64_t>("step");
  state.time = file.attribute<double>("time");
  state.timeStep = file.attribute<double>("time_step");
  for (const std::string& name : file.datasets("/")) {
    state.fields[name] = readField(file, name, mesh);
  }
  for (const std::string& name : file.datasets("restart")) {
    state.restart[name] = file.read<double>("restart/" + name);
  }
  return state;
}

StoredField readField(const Hdf5File& file, const std::string& name, const HostMesh& mesh) {
  StoredField field = {file.columns(name), file.read<double>(name),
                       file.read<double>("boundary/" + name)};
  const std::size_t components = field.components;
  if (field.cells.size() != components * mesh.cellCount() ||
      field.boundary.size() != components * mesh.boundaryFaceCount()) {
    throw file.damaged(fmt::format("'{}' does not fit the mesh's {} cells and {} boundary faces",
                                   name, mesh.cellCount(), mesh.boundaryFaceCount()));
  }
  return field;
}

}  // namespace spindrift

#pragma once

#include <string>

#include "mesh/host_mesh.hpp"
#include "results/hdf5.hpp"
#include "results/records.hpp"

namespace spindrift {

void writeState(Hdf5File& file, const State& state);

/// Both throw InputError unless the fields have a value for each cell and boundary face of `mesh`.
State readState(const Hdf5File& file, const HostMesh& mesh);
StoredField readField(const Hdf5File& file, const std::string& name, const HostMesh& mesh);

}  // namespace spindrift

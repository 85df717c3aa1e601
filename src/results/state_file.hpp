#pragma once

#include <string>

#include "results/hdf5.hpp"
#include "results/state_layout.hpp"

namespace spindrift {

/// Each rank gives its blocks.
void writeStateTables(Hdf5File& file, const State& state);
void writeStateAttributes(Hdf5File& file, const State& state);

/// Both read this rank's blocks, and throw InputError unless the tables fit the mesh.
State readState(const Hdf5File& file, const StateLayout& layout);
StoredField readField(const Hdf5File& file, const std::string& name, const StateLayout& layout);

}  // namespace spindrift

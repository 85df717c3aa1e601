#pragma once

#include <filesystem>

#include "mesh/host_mesh.hpp"

namespace spindrift {

/// Reads an OpenFOAM polyMesh folder. Throws InputError, with the file and line, unless the mesh
/// passes checkTopology.
HostMesh readPolyMesh(const std::filesystem::path& folder);

void writePolyMesh(const HostMesh& mesh, const std::filesystem::path& folder);

}  // namespace spindrift

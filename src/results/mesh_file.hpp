#pragma once

#include <filesystem>

#include "mesh/geometry.hpp"

namespace spindrift {

void writeMeshFile(const HostMesh& mesh, const MeshGeometry& geometry,
                   const std::filesystem::path& file);

/// Throws InputError unless the file is a mesh.h5 that passes checkTopology.
HostMesh readMeshFile(const std::filesystem::path& file);

/// Throws InputError, naming a difference, unless the file holds this mesh. Points may differ by
/// rounding, as those that two builds generate do.
void requireStoredMesh(const HostMesh& mesh, const std::filesystem::path& file);

}  // namespace spindrift

#pragma once

#include <filesystem>

#include "mesh/geometry.hpp"

namespace spindrift {

void writeMeshFile(const HostMesh& mesh, const MeshGeometry& geometry,
                   const std::filesystem::path& file);

/// Throws InputError unless the file is a mesh.h5 that passes checkTopology.
HostMesh readMeshFile(const std::filesystem::path& file);

}  // namespace spindrift

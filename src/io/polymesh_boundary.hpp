#pragma once

#include <filesystem>

#include "mesh/host_mesh.hpp"

namespace spindrift {

/// Reads a polyMesh's `boundary` file into the patches of a mesh that already has its faces.
void readPatches(const std::filesystem::path& path, HostMesh& mesh);

}  // namespace spindrift

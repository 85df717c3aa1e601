#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "mesh/host_mesh.hpp"

namespace spindrift {

/// Reads a polyMesh's `boundary` file into the patches of a mesh that already has its faces.
void readPatches(const std::filesystem::path& path, HostMesh& mesh);

/// The patches of a `boundary` file and where they stand, without their mesh to check them against.
std::vector<std::pair<Patch, Location>> listPatches(const std::filesystem::path& path);

}  // namespace spindrift

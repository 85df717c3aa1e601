#pragma once

#include <filesystem>
#include <optional>

#include "mesh/generate/box_mesh.hpp"
#include "mesh/host/geometry.hpp"

namespace spindrift {

/// The ranks write one file, in the whole mesh's order. It keeps the cells' wall distance, if
/// given.
void writeMeshFile(const HostMesh& mesh, const MeshGeometry& geometry,
                   const std::filesystem::path& file, const std::vector<double>& wallDistance = {});
void writeMeshFile(const BoxMesh& mesh, const std::filesystem::path& file);

/// Each rank reads a part, and gets an even block of consecutive cells. Throws InputError unless
/// the file is a mesh.h5 that passes checkTopology.
HostMesh readMeshFile(const std::filesystem::path& file, const Communicator& ranks = {});

/// The wall distance of this rank's cells, if the file holds a sound one for the same walls. It
/// does not check that the mesh is the same.
std::optional<std::vector<double>> readWallDistance(const HostMesh& mesh,
                                                    const std::filesystem::path& file);

/// Throws InputError, naming a difference, unless the file holds this mesh. Points may differ by
/// rounding, as those that two builds generate do.
void requireStoredMesh(const HostMesh& mesh, const std::filesystem::path& file);
void requireStoredMesh(const BoxMesh& mesh, const std::filesystem::path& file);

}  // namespace spindrift

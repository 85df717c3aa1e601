#pragma once

#include <vector>

#include "mesh/geometry.hpp"

namespace spindrift {

/// Stands for the distance in a mesh without walls.
inline constexpr double farFromWalls = 1e15;

/// By cell: the distance from its centre to the nearest point of any wall patch, on whatever rank,
/// and through periodic patches too.
std::vector<double> wallDistance(const HostMesh& mesh, const MeshGeometry& geometry);

}  // namespace spindrift

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/checks.hpp"
#include "mesh/periodic.hpp"

namespace spindrift {
namespace {

double degreesFromCosine(double cosine) {
  return std::acos(std::clamp(cosine, -1.0, 1.0)) * 180 / M_PI;
}

}  // namespace

MeshQuality measureQuality(const HostMesh& mesh, const MeshGeometry& geometry) {
  MeshQuality quality;
  const std::vector<double>& volumes = geometry.cellVolumes;
  if (volumes.empty()) return quality;
  const auto [smallest, largest] = std::minmax_element(volumes.begin(), volumes.end());
  quality.minVolume = *smallest;
  quality.maxVolume = *largest;
  quality.totalVolume = std::accumulate(volumes.begin(), volumes.end(), 0.0);
  if (mesh.interiorFaceCount() == 0) return quality;

  double minCosine = 1;
  double cosineSum = 0;
  for (Index face = 0; face < mesh.interiorFaceCount(); ++face) {
    const Vec3& S = geometry.faceAreas[face];
    const Vec3 d =
        geometry.cellCentres[mesh.neighbour[face]] - geometry.cellCentres[mesh.owner[face]];
    const double cosine = dot(S, d) / std::sqrt(dot(S, S) * dot(d, d));
    minCosine = std::min(minCosine, cosine);
    cosineSum += cosine;
  }
  quality.maxNonOrthogonality = degreesFromCosine(minCosine);
  quality.meanNonOrthogonality = degreesFromCosine(cosineSum / mesh.interiorFaceCount());
  return quality;
}

std::vector<Index> labelRegions(const HostMesh& mesh, const MeshGeometry& geometry) {
  // Union-find with path halving, in which a cell's parent never comes after it.
  std::vector<Index> parent(mesh.cellCount());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Index cell) {
    while (parent[cell] != cell) cell = parent[cell] = parent[parent[cell]];
    return cell;
  };
  const auto join = [&](Index a, Index b) {
    a = root(a);
    b = root(b);
    parent[std::max(a, b)] = std::min(a, b);
  };
  for (Index face = 0; face < mesh.interiorFaceCount(); ++face) {
    join(mesh.owner[face], mesh.neighbour[face]);
  }
  for (const PeriodicPair& pair : pairPeriodicFaces(mesh, geometry)) {
    join(mesh.owner[pair.face], mesh.owner[pair.partnerFace]);
  }

  std::vector<Index> regions(mesh.cellCount());
  Index regionCount = 0;
  for (Index cell = 0; cell < mesh.cellCount(); ++cell) {
    regions[cell] = parent[cell] == cell ? regionCount++ : regions[parent[cell]];
  }
  return regions;
}

}  // namespace spindrift

#include <algorithm>
#include <cmath>

#include "base/core/threads.hpp"
#include "mesh/host/checks.hpp"
#include "mesh/host/links.hpp"

namespace spindrift {
namespace {

double degreesFromCosine(double cosine) {
  return std::acos(std::clamp(cosine, -1.0, 1.0)) * 180 / M_PI;
}

}  // namespace

MeshQuality measureQuality(const HostMesh& mesh, const MeshGeometry& geometry) {
  const Communicator& ranks = mesh.ranks;
  const MeshSizes sizes = mesh.wholeSizes();
  if (sizes.cells == 0) return {};
  double smallest = HUGE_VAL, largest = -HUGE_VAL, total = 0;
  for (const double volume : geometry.cellVolumes) {
    smallest = std::min(smallest, volume);
    largest = std::max(largest, volume);
    total += volume;
  }
  MeshQuality quality{0, 0, ranks.smallest(smallest), ranks.largest(largest), ranks.sum(total)};
  if (sizes.interiorFaces == 0) return quality;

  struct Cosines {
    double least = 1, sum = 0;
  };
  const auto addFace = [&](Index face, const Vec3& behind, Cosines& to) {
    const Vec3& S = geometry.faceAreas[face];
    const Vec3 d = behind - geometry.cellCentres[mesh.owner[face]];
    const double cosine = dot(S, d) / std::sqrt(dot(S, S) * dot(d, d));
    to = {std::min(to.least, cosine), to.sum + cosine};
  };
  const auto ofInterior = [&](Index first, Index last) {
    Cosines some;
    for (Index face = first; face < last; ++face)
      addFace(face, geometry.cellCentres[mesh.neighbour[face]], some);
    return some;
  };
  Cosines all;
  for (const Cosines& some : byStretch(mesh.interiorFaceCount(), ofInterior))
    all = {std::min(all.least, some.least), all.sum + some.sum};
  const std::vector<Vec3> behindShared = centresBehindSharedFaces(mesh, geometry);
  for (Index face = mesh.firstSharedFace(); face < mesh.faceCount(); ++face) {
    if (!mesh.isFlipped(face)) addFace(face, behindShared[face - mesh.firstSharedFace()], all);
  }
  quality.maxNonOrthogonality = degreesFromCosine(ranks.smallest(all.least));
  quality.meanNonOrthogonality =
      degreesFromCosine(ranks.sum(all.sum) / static_cast<double>(sizes.interiorFaces));
  return quality;
}

}  // namespace spindrift

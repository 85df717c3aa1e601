#include "grid/face_metrics.hpp"

#include <algorithm>
#include <cmath>

namespace spindrift {

FaceMetrics::FaceMetrics(const HostMesh& mesh, const MeshGeometry& geometry,
                         const std::vector<PeriodicPair>& periodicPairs, LaplacianScheme scheme)
    : mesh_(mesh),
      geometry_(geometry),
      pairOfBoundaryFace_(mesh.boundaryFaceCount(), nullptr),
      solved_(solvedDirections(mesh, geometry)),
      scheme_(scheme) {
  for (const PeriodicPair& pair : periodicPairs) {
    pairOfBoundaryFace_[pair.face - mesh.interiorFaceCount()] = &pair;
    pairOfBoundaryFace_[pair.partnerFace - mesh.interiorFaceCount()] = &pair;
  }
}

const PeriodicPair* FaceMetrics::pairOf(Index face) const {
  const Index boundaryFace = face - mesh_.interiorFaceCount();
  return boundaryFace < 0 ? nullptr : pairOfBoundaryFace_[boundaryFace];
}

Index FaceMetrics::cellBehind(Index boundaryFace) const {
  const PeriodicPair* pair = pairOf(boundaryFace);
  if (pair == nullptr) return mesh_.owner[boundaryFace];
  return mesh_.owner[pair->face == boundaryFace ? pair->partnerFace : pair->face];
}

Vec3 FaceMetrics::flattened(Vec3 vector) const {
  for (int c = 0; c < 3; ++c) vector[c] = solved_[c] ? vector[c] : 0;
  return vector;
}

FaceMetric FaceMetrics::operator()(OrientedFace oriented) const {
  if (!oriented.exists()) return {};

  // Both halves of a periodic face take one geometry, so that what leaves one enters the other.
  const PeriodicPair* pair = pairOf(oriented.face());
  if (pair != nullptr) oriented = {pair->face, oriented.face() != pair->face};
  const Index face = oriented.face();

  const Vec3 area = flattened(geometry_.faceAreas[face]);
  const double size = norm(area);
  const Vec3 normal = area / size;
  const Vec3 inner = geometry_.faceCentres[face] - geometry_.cellCentres[mesh_.owner[face]];
  const double innerDistance = std::abs(dot(normal, inner));
  if (pair == nullptr && face >= mesh_.interiorFaceCount()) {
    return {area, 0, size / innerDistance, {}};
  }

  const Vec3 outer =
      pair == nullptr
          ? geometry_.cellCentres[mesh_.neighbour[face]] - geometry_.faceCentres[face]
          : geometry_.cellCentres[cellBehind(face)] - geometry_.faceCentres[pair->partnerFace];
  const double outerDistance = std::abs(dot(normal, outer));
  const Vec3 d = flattened(inner + outer);
  const double delta = scheme_ == LaplacianScheme::Orthogonal
                           ? 1 / norm(d)
                           : 1 / std::max(dot(normal, d), 0.05 * norm(d));
  const double gap = innerDistance + outerDistance;
  // Nothing diffuses from a cell to itself. Counting that face would only swell the diagonal.
  const bool toItself = pair != nullptr && cellBehind(face) == mesh_.owner[face];
  return {oriented.sign() * area,
          gap > 0 ? (oriented.flipped() ? innerDistance : outerDistance) / gap : 0.5,
          toItself ? 0 : size * delta, oriented.sign() * size * (normal - delta * d)};
}

}  // namespace spindrift

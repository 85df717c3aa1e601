#pragma once

#include <vector>

#include "grid/numbering.hpp"
#include "settings/schemes.hpp"

namespace spindrift {

/// What the discretisation needs of a face, with S = |S| n its area vector and d the vector between
/// the centres on its two sides. On a boundary, d is the normal distance to the face.
struct FaceMetric {
  Vec3 area{};             ///< S, out of the owner.
  double weight = 1;       ///< The owner's share in linear interpolation; 0 on a boundary.
  double conductance = 0;  ///< |S| Delta: times x_N - x_P, the implicit part of S . grad x.
  Vec3 correction{};       ///< |S| (n - Delta d): dotted with grad x, the explicit part.
};

/// Computes metrics on the host. The arguments must outlive it.
class FaceMetrics {
 public:
  FaceMetrics(const HostMesh& mesh, const MeshGeometry& geometry,
              const std::vector<PeriodicPair>& periodicPairs, LaplacianScheme scheme);

  /// Nothing points along an empty direction, so fields stay exactly zero in it.
  FaceMetric operator()(OrientedFace oriented) const;

  const std::array<bool, 3>& solved() const { return solved_; }

  /// For one of the input's periodic faces, the cell behind it; otherwise its own.
  Index cellBehind(Index boundaryFace) const;

 private:
  const PeriodicPair* pairOf(Index face) const;
  Vec3 flattened(Vec3 vector) const;

  const HostMesh& mesh_;
  const MeshGeometry& geometry_;
  std::vector<const PeriodicPair*> pairOfBoundaryFace_;
  std::array<bool, 3> solved_;
  LaplacianScheme scheme_;
};

}  // namespace spindrift

#include "mesh/host/geometry.hpp"

#include <cmath>

#include "mesh/host/cell_sides.hpp"

namespace spindrift {
namespace {

// Both sums below are of offsets from a point inside the face or cell, which keeps their digits
// however far the mesh is from the origin.

void measureFace(const std::vector<Vec3>& points, FacePoints face, Vec3& centre, Vec3& area) {
  const Vec3 origin = points[face[0]];
  Vec3 mean = {};
  for (const Index point : face) mean += points[point] - origin;
  mean = mean / static_cast<double>(face.size());

  Vec3 normalSum = {};
  Vec3 moment = {};
  double weightSum = 0;
  Vec3 from = points[face[face.size() - 1]] - origin - mean;
  for (const Index point : face) {
    const Vec3 to = points[point] - origin - mean;
    const Vec3 normal = cross(from, to);
    const double weight = norm(normal);
    normalSum += normal;
    moment += weight * (from + to);
    weightSum += weight;
    from = to;
  }
  if (weightSum > 0) mean += (1 / (3 * weightSum)) * moment;
  centre = origin + mean;
  area = 0.5 * normalSum;
}

std::vector<Vec3> meanFaceCentres(const HostMesh& mesh, const std::vector<Vec3>& faceCentres) {
  std::vector<Vec3> means = largeVector<Vec3>(mesh.cellCount());
  std::vector<Index> counts = largeVector<Index>(mesh.cellCount());
  visitCellSides(mesh, [&](Index cell, Index face, double /*outward*/) {
    means[cell] += faceCentres[face];
    ++counts[cell];
  });
  forEachIndex(means.size(), [&](Index cell) { means[cell] = means[cell] / counts[cell]; });
  return means;
}

// A pyramid has the volume S.r / 3 and its centroid at 3 r / 4, where r leads from its apex to the
// centre of its base.
void addCellGeometry(const HostMesh& mesh, MeshGeometry& geometry) {
  std::vector<Vec3>& centres = geometry.cellCentres;
  std::vector<double>& volumes = geometry.cellVolumes;
  centres = meanFaceCentres(mesh, geometry.faceCentres);
  volumes = largeVector<double>(mesh.cellCount());
  std::vector<Vec3> moments = largeVector<Vec3>(mesh.cellCount());

  visitCellSides(mesh, [&](Index cell, Index face, double outward) {
    const Vec3 r = geometry.faceCentres[face] - centres[cell];
    const double tripleVolume = outward * dot(geometry.faceAreas[face], r);
    volumes[cell] += tripleVolume;
    moments[cell] += tripleVolume * r;
  });
  forEachIndex(volumes.size(), [&](Index cell) {
    if (volumes[cell] != 0) centres[cell] += (0.75 / volumes[cell]) * moments[cell];
    volumes[cell] /= 3;
  });
}

}  // namespace

MeshGeometry computeGeometry(const HostMesh& mesh) {
  MeshGeometry geometry;
  geometry.faceCentres = largeVector<Vec3>(mesh.faceCount());
  geometry.faceAreas = largeVector<Vec3>(mesh.faceCount());
  forEachIndex(mesh.faceCount(), [&](Index face) {
    measureFace(mesh.points, mesh.pointsOf(face), geometry.faceCentres[face],
                geometry.faceAreas[face]);
  });
  addCellGeometry(mesh, geometry);
  return geometry;
}

int nearestAxis(const Vec3& direction) {
  int nearest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(direction[axis]) > std::abs(direction[nearest])) nearest = axis;
  }
  return nearest;
}

std::array<bool, 3> solvedDirections(const HostMesh& mesh, const MeshGeometry& geometry) {
  std::array<bool, 3> solved = {true, true, true};
  for (const Patch& patch : mesh.patches) {
    if (patch.role() != PatchRole::Empty) continue;
    for (Index face = patch.start; face < patch.start + patch.size; ++face) {
      solved[nearestAxis(geometry.faceAreas[face])] = false;
    }
  }
  for (bool& axis : solved) axis = !mesh.ranks.any(!axis);
  return solved;
}

Box extentOf(const HostMesh& mesh) {
  Box box = boundingBox(mesh.points);
  mesh.ranks.combine(box.low.components, 3, mpi::Combine::Smallest);
  mesh.ranks.combine(box.high.components, 3, mpi::Combine::Largest);
  return box;
}

}  // namespace spindrift

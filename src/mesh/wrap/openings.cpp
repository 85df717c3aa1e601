#include "mesh/wrap/openings.hpp"

#include "base/core/random.hpp"
#include "base/core/threads.hpp"

namespace spindrift {
namespace {

// In a face's sizes.
constexpr double rayStart = 0.3, rayLength = 1.3, leastHalfWidth = 0.06, widestGap = 6;

struct Opening : ClosedOpenings {
  double halfWidth = 0;
  double shareOfFaces = 0;

  void add(const Opening& other) {
    if (other.halfWidth > halfWidth) place = other.place;
    halfWidth = std::max(halfWidth, other.halfWidth);
    area += other.area;
    shareOfFaces += other.shareOfFaces;
  }
};

// In a gap, the way from the nearest surface soon meets another. Beyond a sheet's rim it does not.
bool liesInGap(const SurfaceSearch& search, const Vec3& point, double size) {
  const Vec3 nearest = search.nearest(point).point, away = point - nearest;
  for (int times = 2; times * norm(away) < widestGap * size; times *= 2) {
    const double near = 0.6 * times * norm(away);
    if (search.distance(nearest + times * away, near) < near) return true;
  }
  return false;
}

// One ray in each quarter, at random, as a slot may lie along the faces.
Opening openingBehind(const WrappedMesh& mesh, const SurfaceSearch& search, Index face) {
  const Vec3 area = mesh.wallArea(face), normal = area / norm(area);
  const double size = mesh.sizeOfFace(face);
  const auto corner = [&](int which) {
    return mesh.points[mesh.cells[mesh.coreCells + face][4 + which]];
  };
  Opening opening;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const double u = ((quarter & 1) + uniformNumber(face, quarter)) / 2,
                 v = ((quarter >> 1) + uniformNumber(face, quarter + 4)) / 2;
    const Vec3 place =
        (1 - v) * ((1 - u) * corner(0) + u * corner(1)) + v * ((1 - u) * corner(2) + u * corner(3));
    if (search.anyWithin(place, leastHalfWidth * size, [](Index /*triangle*/) { return true; }))
      continue;
    if (search.gapAlong(place - (rayStart * size) * normal, normal, 0, rayLength * size, 0))
      continue;
    const Vec3 behind = place + (rayStart * size) * normal;
    const double halfWidth = search.distance(behind, size);
    if (halfWidth > leastHalfWidth * size &&
        (liesInGap(search, behind, size) || liesInGap(search, place, size)))
      opening.add({{norm(area) / 4, place}, halfWidth, norm(area) / (4 * size * size)});
  }
  return opening;
}

}  // namespace

ClosedOpenings findClosedOpenings(const WrappedMesh& mesh, const SurfaceSearch& search) {
  const auto ofFaces = [&](Index first, Index last) {
    Opening some;
    for (Index face = first; face < last; ++face) some.add(openingBehind(mesh, search, face));
    return some;
  };
  Opening all;
  for (const Opening& some : byStretch(mesh.wallFaceCount(), ofFaces, 256)) all.add(some);
  return all.shareOfFaces > 0.15 ? ClosedOpenings{all.area, all.place} : ClosedOpenings{};
}

}  // namespace spindrift

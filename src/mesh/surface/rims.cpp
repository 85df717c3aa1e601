#include "mesh/surface/rims.hpp"

#include <algorithm>
#include <cmath>

#include "base/core/threads.hpp"

namespace spindrift {
namespace {

constexpr double mostPieces = 1000;

// Whether a ball that touches a point of the surface is clear of the rest.
bool isClear(const SurfaceSearch& search, const Vec3& point, const Vec3& toCentre) {
  const double radius = 0.9 * norm(toCentre);
  return search.distance(point + toCentre, radius) >= radius;
}

// The diameter of the largest such ball, to within a quarter.
double gapBeyond(const SurfaceSearch& search, const Vec3& point, const Vec3& outward, double size) {
  constexpr double growth = 1.25;
  double gap = size;
  for (int i = 0; i < 16; ++i, gap *= growth) {
    if (!isClear(search, point, (growth * gap / 2) * outward)) return gap;
  }
  return HUGE_VAL;
}

void addRims(const SurfaceSearch& search, const SurfaceEdge& edge, double size,
             std::vector<Rim>& rims) {
  const TriSurface& surface = search.surface();
  const Triangle corners = surface.corners(edge.triangles[0]);
  const Vec3 from = surface.points[edge.from], along = surface.points[edge.to] - from;
  const Vec3 normal = doubleArea(corners) / norm(doubleArea(corners));
  Vec3 outward = cross(along, normal) / norm(along);
  if (dot(outward, corners[0] + corners[1] + corners[2] - 3.0 * from) > 0) outward = -outward;
  const int pieces = static_cast<int>(std::min(std::ceil(norm(along) / size), mostPieces));
  for (int i = 0; i < pieces; ++i) {
    const auto at = [&](double place) { return from + (place / pieces) * along; };
    // At a seam, the other side's triangle lies in the way of one of these.
    const auto isFree = [&](const Vec3& way) {
      return isClear(search, at(i + 0.5), (size / 2 / norm(way)) * way);
    };
    if (!isFree(outward) || !isFree(outward + normal) || !isFree(outward - normal)) continue;
    rims.push_back({{at(i), at(i + 1), at(i + 1)},
                    surface.solidOfTriangle[edge.triangles[0]],
                    gapBeyond(search, at(i + 0.5), outward, size)});
  }
}

}  // namespace

std::vector<Rim> findRims(const SurfaceSearch& search, const std::vector<SurfaceEdge>& edges,
                          const std::vector<double>& sizes, bool isExtruded) {
  const TriSurface& surface = search.surface();
  const auto ofEdges = [&](Index first, Index last) {
    std::vector<Rim> rims;
    for (Index i = first; i < last; ++i) {
      if (isRim(surface, edges[i], isExtruded))
        addRims(search, edges[i], sizes[surface.solidOfTriangle[edges[i].triangles[0]]], rims);
    }
    return rims;
  };
  std::vector<Rim> all;
  for (const std::vector<Rim>& some : byStretch(edges.size(), ofEdges, 256))
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace spindrift

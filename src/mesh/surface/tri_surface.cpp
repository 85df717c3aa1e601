#include "mesh/surface/tri_surface.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/core/threads.hpp"

namespace spindrift {
namespace {

// For each item, the first one that has the same key.
template <class KeyOf>
std::vector<Index> firstOfEquals(std::size_t count, const KeyOf& keyOf) {
  using Keyed = std::pair<decltype(keyOf(0)), Index>;
  auto sorted = tabulate<Keyed>(count, [&](Index i) { return Keyed{keyOf(i), i}; });
  std::sort(sorted.begin(), sorted.end());
  std::vector<Index> first(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool repeats = i > 0 && sorted[i].first == sorted[i - 1].first;
    first[sorted[i].second] = repeats ? first[sorted[i - 1].second] : sorted[i].second;
  }
  return first;
}

// The angle by which the normal turns, and the mean width of the two triangles.
std::pair<double, double> bendAt(const TriSurface& surface, const SurfaceEdge& edge) {
  const Vec3 &from = surface.points[edge.from], along = surface.points[edge.to] - from;
  const auto across = [&](Index triangle) {
    const Triangle t = surface.corners(triangle);
    return cross(along, (t[0] - from) + (t[1] - from) + (t[2] - from)) / norm(along);
  };
  const Vec3 a = across(edge.triangles[0]), b = across(edge.triangles[1]);
  return {std::atan2(norm(cross(a, b)), -dot(a, b)), (norm(a) + norm(b)) / 2};
}

}  // namespace

std::vector<Triangle> TriSurface::allCorners() const {
  return tabulate<Triangle>(triangles.size(), [&](Index triangle) { return corners(triangle); });
}

std::vector<double> TriSurface::solidAreas() const {
  std::vector<double> areas(solids.size());
  for (Index t = 0; t < triangleCount(); ++t)
    areas[solidOfTriangle[t]] += norm(doubleArea(corners(t))) / 2;
  return areas;
}

// Cuts off ears (Meisters 1975): convex corners whose triangles hold no other corner.
void TriSurface::addPolygon(std::vector<Index> polygon, Index solid) {
  Vec3 normal{};
  for (std::size_t i = 2; i < polygon.size(); ++i)
    normal += doubleArea({points[polygon[0]], points[polygon[i - 1]], points[polygon[i]]});
  const auto turn = [&](Index a, Index b, Index c) {
    return dot(normal, doubleArea({points[a], points[b], points[c]}));
  };
  for (std::size_t tip = 1, tried = 0; polygon.size() >= 3; tip %= polygon.size()) {
    const std::size_t n = polygon.size();
    const Index a = polygon[(tip + n - 1) % n], b = polygon[tip], c = polygon[(tip + 1) % n];
    const auto isWithin = [&](Index p) {
      return turn(a, b, p) > 0 && turn(b, c, p) > 0 && turn(c, a, p) >= 0 && p != a && p != c;
    };
    // A polygon that crosses itself may have no ear.
    if (++tried <= n && n > 3 &&
        (turn(a, b, c) < 0 || std::any_of(polygon.begin(), polygon.end(), isWithin))) {
      ++tip;
      continue;
    }
    triangles.push_back({a, b, c});
    solidOfTriangle.push_back(solid);
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(tip++));
    if (tried <= n) tried = 0;
  }
}

void TriSurface::append(const TriSurface& other, const std::vector<Index>& solidOfOthers) {
  const auto first = static_cast<Index>(points.size());
  points.insert(points.end(), other.points.begin(), other.points.end());
  for (const auto& [a, b, c] : other.triangles)
    triangles.push_back({first + a, first + b, first + c});
  for (const Index solid : other.solidOfTriangle) solidOfTriangle.push_back(solidOfOthers[solid]);
}

TriSurface cleaned(const TriSurface& surface) {
  const std::vector<Index> joined = firstOfEquals(surface.points.size(), [&](Index i) {
    const Vec3& x = surface.points[i];
    return std::array{x[0], x[1], x[2]};
  });
  const std::vector<Index> original = firstOfEquals(surface.triangles.size(), [&](Index t) {
    std::array<Index, 3> corners = surface.triangles[t];
    for (Index& corner : corners) corner = joined[corner];
    std::sort(corners.begin(), corners.end());
    return corners;
  });

  const std::vector<double> areas = surface.solidAreas();
  std::vector<Index> solids = surface.solidOfTriangle;
  for (Index t = 0; t < surface.triangleCount(); ++t) {
    if (areas[solids[t]] < 0.999 * areas[solids[original[t]]]) solids[original[t]] = solids[t];
  }

  TriSurface result{{}, {}, {}, surface.solids};
  std::vector<Index> renumbered(surface.points.size(), -1);
  for (Index t = 0; t < surface.triangleCount(); ++t) {
    if (original[t] != t || !(norm(doubleArea(surface.corners(t))) > 0)) continue;
    result.solidOfTriangle.push_back(solids[t]);
    for (Index& corner : result.triangles.emplace_back(surface.triangles[t])) {
      Index& number = renumbered[joined[corner]];
      if (number < 0) {
        number = static_cast<Index>(result.points.size());
        result.points.push_back(surface.points[corner]);
      }
      corner = number;
    }
  }
  return result;
}

std::vector<SurfaceEdge> edgesOf(const TriSurface& surface) {
  const auto endsOf = [&](Index side) {
    const auto& corners = surface.triangles[side / 3];
    return std::pair<Index, Index>(std::minmax(corners[side % 3], corners[(side + 1) % 3]));
  };
  std::vector<Index> edgeOf = firstOfEquals(3 * surface.triangles.size(), [&](Index side) {
    const auto [from, to] = endsOf(side);
    return GlobalIndex{from} << 32 | to;
  });
  std::vector<SurfaceEdge> edges;
  for (Index side = 0; side < 3 * surface.triangleCount(); ++side) {
    if (edgeOf[side] == side) {
      const auto [from, to] = endsOf(side);
      edgeOf[side] = static_cast<Index>(edges.size());
      edges.push_back({from, to, {side / 3, -1}, 1});
    } else if (SurfaceEdge& edge = edges[edgeOf[edgeOf[side]]]; edge.count++ == 1) {
      edge.triangles[1] = side / 3;
    }
  }
  return edges;
}

// It is at least half the root of the area, or cracks would make any solid seem narrow.
std::vector<double> solidWidths(const TriSurface& surface, const std::vector<SurfaceEdge>& edges) {
  const std::vector<double> areas = surface.solidAreas();
  std::vector<double> borders(areas.size());
  for (const SurfaceEdge& edge : edges) {
    const Index own = surface.solidOfTriangle[edge.triangles[0]];
    const Index other = edge.count == 1 ? -1 : surface.solidOfTriangle[edge.triangles[1]];
    for (const Index solid : {own, other}) {
      if (own != other && solid >= 0)
        borders[solid] += norm(surface.points[edge.to] - surface.points[edge.from]);
    }
  }
  return tabulate<double>(areas.size(), [&](Index solid) {
    return borders[solid] > 0
               ? std::max(4 * areas[solid] / borders[solid], std::sqrt(areas[solid]) / 2)
               : HUGE_VAL;
  });
}

bool isRim(const TriSurface& surface, const SurfaceEdge& edge, bool isExtruded) {
  return edge.count == 1 &&
         !(isExtruded && surface.points[edge.from][2] == surface.points[edge.to][2]);
}

std::vector<Triangle> sharpEdgesOf(const TriSurface& surface, bool isExtruded) {
  std::vector<Triangle> lines;
  for (const SurfaceEdge& edge : edgesOf(surface)) {
    if (edge.count > 1 ? bendAt(surface, edge).first >= creaseAngle
                       : isRim(surface, edge, isExtruded))
      lines.push_back(
          {surface.points[edge.from], surface.points[edge.to], surface.points[edge.to]});
  }
  return lines;
}

// On a cylinder of facets, the normal turns by the bend over the mean of the two facets' widths.
std::vector<double> curvatureRadii(const TriSurface& surface, const std::vector<SurfaceEdge>& edges,
                                   double sharpAngle) {
  const auto ofEdges = tabulate<double>(edges.size(), [&](Index i) {
    const SurfaceEdge& edge = edges[i];
    if (edge.count != 2) return HUGE_VAL;
    const auto [bend, width] = bendAt(surface, edge);
    return bend > 0 && bend < sharpAngle ? width / bend : HUGE_VAL;
  });
  std::vector<double> radii(surface.triangles.size(), HUGE_VAL);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (edges[i].count != 2) continue;
    for (const Index triangle : edges[i].triangles)
      radii[triangle] = std::min(radii[triangle], ofEdges[i]);
  }
  return radii;
}

}  // namespace spindrift

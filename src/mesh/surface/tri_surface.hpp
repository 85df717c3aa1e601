#pragma once

#include <array>
#include <string>
#include <vector>

#include "mesh/search/triangle_tree.hpp"

namespace spindrift {

/// Triangles as a CAD program writes them. They may face either way, cross, and leave holes.
struct TriSurface {
  std::vector<Vec3> points;
  std::vector<std::array<Index, 3>> triangles;
  std::vector<Index> solidOfTriangle;
  std::vector<std::string> solids;  ///< Their names. One may be empty.

  Index triangleCount() const { return static_cast<Index>(triangles.size()); }

  Triangle corners(Index triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {points[a], points[b], points[c]};
  }

  std::vector<Triangle> allCorners() const;
  std::vector<double> solidAreas() const;

  /// Cuts a polygon, which may be concave, into triangles.
  void addPolygon(std::vector<Index> polygon, Index solid);

  /// Adds another surface, whose solids become the given ones of this.
  void append(const TriSurface& other, const std::vector<Index>& solidOfOthers);
};

/// Twice the area, along the normal.
inline Vec3 doubleArea(const Triangle& t) { return cross(t[1] - t[0], t[2] - t[0]); }

/// With equal points joined, and without repeated triangles, those that have no area, and unused
/// points. A triangle that several solids have stays in the smallest.
TriSurface cleaned(const TriSurface& surface);

struct SurfaceEdge {
  Index from, to;
  Index triangles[2];  ///< The first two that have it.
  Index count;         ///< How many have it.
};

std::vector<SurfaceEdge> edgesOf(const TriSurface& surface);

/// By solid: four times its area over the length of its border, which is a disc's diameter.
std::vector<double> solidWidths(const TriSurface& surface, const std::vector<SurfaceEdge>& edges);

inline constexpr double creaseAngle =
    35 * M_PI / 180;  ///< A sharper bend is an edge, not curvature.

/// An edge of one triangle. The ends of an outline that is extruded along z are none.
bool isRim(const TriSurface& surface, const SurfaceEdge& edge, bool isExtruded);

/// The creases and the rims, as triangles without an area.
std::vector<Triangle> sharpEdgesOf(const TriSurface& surface, bool isExtruded);

/// By triangle: the least radius of curvature across its edges, but for those that bend by more
/// than `sharpAngle`, in radians. It is infinite on a flat part.
std::vector<double> curvatureRadii(const TriSurface& surface, const std::vector<SurfaceEdge>& edges,
                                   double sharpAngle);

}  // namespace spindrift

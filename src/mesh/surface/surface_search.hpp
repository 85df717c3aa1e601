#pragma once

#include <optional>

#include "mesh/surface/tri_surface.hpp"

namespace spindrift {

/// Where a surface comes nearest to a point.
struct Contact {
  Vec3 point;
  /// Towards the point that was asked about. Beyond a rim or a knife's edge it leads straight
  /// there, and otherwise it is the triangle's.
  Vec3 normal;
  double distance;
  Index triangle = 0;
};

/// A place on the border of a solid.
struct BorderPoint {
  Vec3 point, tangent;
};

/// The questions that a mesher asks of a surface. The surface must outlive it.
class SurfaceSearch {
 public:
  SurfaceSearch(const TriSurface& surface, const std::vector<SurfaceEdge>& edges);

  const TriSurface& surface() const { return surface_; }

  /// Or `limit`, if that is less.
  double distance(const Vec3& point, double limit) const;

  /// A `guess` at the triangle saves time. On an edge, it takes the triangle that faces the point.
  Contact nearest(const Vec3& point, Index guess = 0) const;

  /// Whether a triangle within the radius passes a test.
  template <class Test>
  bool anyWithin(const Vec3& point, double radius, const Test& test) const {
    return spindrift::anyWithin(triangles_, point, radius, test);
  }

  /// How far a ray goes, between `least` and `most`, until it meets a triangle. One counts only if
  /// its normal has over `leastCosine` with the `direction`, which has length 1.
  std::optional<double> gapAlong(const Vec3& from, const Vec3& direction, double least, double most,
                                 double leastCosine) const;

  /// Of the solids that cover a contact's point to within a tolerance, the smallest. So an inlet
  /// may lie on a closed wall.
  Index solidAt(const Contact& contact, double tolerance) const;

  /// Of the edges that only one triangle has.
  std::optional<BorderPoint> nearestOpenEdge(const Vec3& point, double radius) const;
  /// Of those, and the edges between two solids.
  std::optional<BorderPoint> nearestBorder(const Vec3& point, double radius) const;

 private:
  const TriSurface& surface_;
  std::vector<double> solidAreas_;
  TriangleTree triangles_, openEdges_, borders_;
};

}  // namespace spindrift

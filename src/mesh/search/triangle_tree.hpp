#pragma once

#include <array>
#include <vector>

#include "base/core/box.hpp"

namespace spindrift {

using Triangle = std::array<Vec3, 3>;

struct NumberedTriangle : Triangle {
  Index number;  ///< Its place among those that the tree was given.
};

/// A tree of bounding boxes that finds the distance from a point to the nearest of some triangles.
class TriangleTree {
 public:
  /// A triangle may be as thin as a line or a point.
  explicit TriangleTree(const std::vector<Triangle>& triangles);

  /// The square of that distance, or `limit` if that is less. `guess` is the place of a triangle to
  /// try first. It starts at 0, and is left at the nearest, which is a good guess for the next
  /// point.
  double distanceSquared(const Vec3& point, double limit, std::size_t& guess) const;

  /// Calls visit(triangle) for all whose squared distance is within `limit`, and some more, roughly
  /// the nearest first. A visit may lower the limit, and ends the search by making it negative.
  template <class Visit>
  void visitNear(const Vec3& point, const double& limit, const Visit& visit) const {
    search(0, 0, triangles_.size(), point, limit, visit);
  }

  const Box& extent() const { return extent_; }
  const std::vector<NumberedTriangle>& triangles() const { return triangles_; }

 private:
  static constexpr int ways = 4;
  static constexpr std::size_t leafTriangles = 4;
  using ByChild = float __attribute__((vector_size(ways * sizeof(float))));
  using Ends = std::array<std::size_t, ways + 1>;

  // A box for each child, in a frame of its own. One register tries them all, in single precision.
  struct Node {
    Vec3 origin;
    double perLength;
    ByChild axes[3][3], low[3], high[3];

    // No more than the squared distances, in the node's unit of length.
    ByChild gapsTo(const Vec3& point) const;
  };

  static Ends divided(std::size_t first, std::size_t last) {
    const std::size_t half = (first + last) / 2;
    return {first, (first + half) / 2, half, (half + last) / 2, last};
  }

  void halve(std::size_t first, std::size_t last);
  void build(std::size_t node, std::size_t first, std::size_t last, bool withChildren);

  template <class Visit>
  void search(std::size_t node, std::size_t first, std::size_t last, const Vec3& point,
              const double& limit, const Visit& visit) const {
    if (last - first <= leafTriangles) {
      for (std::size_t i = first; i < last && limit >= 0; ++i) visit(triangles_[i]);
      return;
    }
    const Ends ends = divided(first, last);
    const double unit = nodes_[node].perLength * nodes_[node].perLength;
    ByChild gaps = nodes_[node].gapsTo(point);
    for (int turn = 0; turn < ways; ++turn) {
      const int ofFirstPair = gaps[1] < gaps[0] ? 1 : 0, ofSecondPair = gaps[3] < gaps[2] ? 3 : 2;
      const int child = gaps[ofSecondPair] < gaps[ofFirstPair] ? ofSecondPair : ofFirstPair;
      if (gaps[child] > limit * unit) return;
      gaps[child] = HUGE_VALF;
      search(ways * node + 1 + child, ends[child], ends[child + 1], point, limit, visit);
    }
  }

  std::vector<NumberedTriangle> triangles_;
  Box extent_;
  std::vector<Node> nodes_;  // Node n divides its triangles among 4n + 1 to 4n + 4.
};

/// Or `limit`, if that is less.
double distanceSquared(const Triangle& corners, const Vec3& point, double limit);

/// Whether the number of a triangle within the radius passes a test.
template <class Test>
bool anyWithin(const TriangleTree& tree, const Vec3& point, double radius, const Test& test) {
  double limit = radius * radius;
  tree.visitNear(point, limit, [&](const NumberedTriangle& triangle) {
    if (test(triangle.number) && distanceSquared(triangle, point, limit) < limit) limit = -1;
  });
  return limit < 0;
}

/// Zero inside the box, and infinite if it is empty.
double distanceSquared(const Box& box, const Vec3& point);

}  // namespace spindrift

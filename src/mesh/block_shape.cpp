#include "mesh/block_shape.hpp"

namespace spindrift {
namespace {

// Exact where a and b agree, so that flat sides stay flat to the last bit.
Vec3 between(const Vec3& a, const Vec3& b, double t) { return t == 1 ? b : a + t * (b - a); }

Vec3 blend(const std::array<Vec3, 4>& corners, double u, double v) {
  return between(between(corners[0], corners[1], u), between(corners[2], corners[3], u), v);
}

}  // namespace

VertexPair blockEdge(const HexBlock& block, int axis, int which) {
  Ijk start = {};
  start[(axis + 1) % 3] = which % 2;
  start[(axis + 2) % 3] = which / 2;
  Ijk end = start;
  end[axis] = 1;
  return {cornerVertex(block, start), cornerVertex(block, end)};
}

BlockShape::BlockShape(const HexBlock& block, const std::vector<Vec3>& vertices,
                       const std::map<VertexPair, Curve>& curves, Divisions divisions)
    : divisions_(std::move(divisions)) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int which = 0; which < 4; ++which) {
      const auto [from, to] = blockEdge(block, axis, which);
      if (axis == 0) ends_[which] = {vertices[from], vertices[to]};
      const bool forward = curves.count({from, to}) > 0;
      const auto curve = forward ? curves.find({from, to}) : curves.find({to, from});
      if (curve == curves.end()) continue;

      std::vector<Vec3>& departures = departures_[axis][which];
      departures.resize(divisions_[axis].size());
      for (std::size_t i = 1; i + 1 < departures.size(); ++i) {
        const double t = divisions_[axis][i];
        departures[i] =
            curve->second.at(forward ? t : 1 - t) - between(vertices[from], vertices[to], t);
      }
    }
  }
}

Vec3 BlockShape::point(const Ijk& at) const {
  const Vec3 t = {divisions_[0][at[0]], divisions_[1][at[1]], divisions_[2][at[2]]};
  std::array<Vec3, 4> onEdges = {};
  for (int which = 0; which < 4; ++which) {
    onEdges[which] = between(ends_[which][0], ends_[which][1], t[0]);
  }
  Vec3 position = blend(onEdges, t[1], t[2]);
  for (int axis = 0; axis < 3; ++axis) {
    for (int which = 0; which < 4; ++which) {
      const std::vector<Vec3>& departures = departures_[axis][which];
      onEdges[which] = departures.empty() ? Vec3{} : departures[at[axis]];
    }
    position += blend(onEdges, t[(axis + 1) % 3], t[(axis + 2) % 3]);
  }
  return position;
}

bool isRightHanded(const HexBlock& block, const std::vector<Vec3>& vertices,
                   const std::map<VertexPair, Curve>& curves) {
  const std::vector<double> quarters = {0, 0.25, 0.5, 0.75, 1};
  const BlockShape shape(block, vertices, curves, {quarters, quarters, quarters});
  double jacobianSum = 0;
  forEachIjk({1, 1, 1}, {4, 4, 4}, [&](const Ijk& at) {
    const auto tangent = [&](int axis) {
      Ijk before = at;
      Ijk after = at;
      --before[axis];
      ++after[axis];
      return shape.point(after) - shape.point(before);
    };
    jacobianSum += dot(cross(tangent(0), tangent(1)), tangent(2));
  });
  return jacobianSum > 0;
}

}  // namespace spindrift

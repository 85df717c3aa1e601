#include "mesh/host/cell_shapes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "mesh/host/cell_sides.hpp"

namespace spindrift {
namespace {

/// A face inside a face stream.
struct Loop {
  const Index* points = nullptr;
  int size = 0;

  Index operator[](int i) const { return points[i < size ? i : i - size]; }
};

constexpr int mostFaces = 6;
using Loops = std::array<Loop, mostFaces>;

/// Lists the points of a prism or a cone on `base`: the base, anticlockwise seen from inside, then
/// the point above each of those, or the apex. False if the faces make no such solid.
bool raise(const Loops& faces, const Loop& base, bool cone, std::vector<Index>& points) {
  const int n = base.size;
  points.assign(std::make_reverse_iterator(base.points + n),
                std::make_reverse_iterator(base.points));

  // The side on the edge i runs: base i, base i + 1, above i + 1, above i.
  std::array<Index, 4> above = {-1, -1, -1, -1};
  std::array<Index, 4> aboveNext = {};
  for (const Loop& side : faces) {
    if (side.size != (cone ? 3 : 4) || side.points == base.points) continue;
    for (int k = 0; k < side.size; ++k) {
      for (int i = 0; i < n; ++i) {
        if (side[k] != points[i] || side[k + 1] != points[i + 1 < n ? i + 1 : 0]) continue;
        above[i] = side[k + side.size - 1];
        aboveNext[i] = side[k + 2];
      }
    }
  }
  for (int i = 0; i < n; ++i) {
    if (above[i] < 0 || aboveNext[i] != above[i + 1 < n ? i + 1 : 0]) return false;
    if (cone && i > 0) continue;
    if (std::find(points.begin(), points.end(), above[i]) != points.end()) return false;
    points.push_back(above[i]);
  }
  return true;
}

VtkShape recogniseNative(const std::vector<Index>& stream, std::vector<Index>& points) {
  const int count = stream[0];
  if (count > mostFaces) return VtkShape::Polyhedron;
  Loops faces = {};
  Loop triangle;
  Loop quad;
  int quads = 0;
  const Index* next = stream.data() + 1;
  for (int i = 0; i < count; ++i, next += *next + 1) {
    faces[i] = {next + 1, *next};
    if (*next > 4) return VtkShape::Polyhedron;
    (*next == 4 ? quad : triangle) = faces[i];
    quads += *next == 4 ? 1 : 0;
  }
  if (count == 6 && quads == 6 && raise(faces, quad, false, points)) return VtkShape::Hexahedron;
  if (count == 5 && quads == 1 && raise(faces, quad, true, points)) return VtkShape::Pyramid;
  if (count == 4 && quads == 0 && raise(faces, triangle, true, points)) {
    return VtkShape::Tetrahedron;
  }
  if (count == 5 && quads == 3 && raise(faces, triangle, false, points)) {
    // Alone among VTK's shapes, a wedge has its base anticlockwise from outside.
    std::swap(points[1], points[2]);
    std::swap(points[4], points[5]);
    return VtkShape::Wedge;
  }
  return VtkShape::Polyhedron;
}

}  // namespace

// Each cell's start lies one place on, until filling has turned it into the next cell's.
FacesByCell::FacesByCell(const HostMesh& mesh)
    : offsets(largeVector<std::int64_t>(mesh.cellCount() + 2)),
      faces(largeVector<Index>(mesh.owner.size() + mesh.neighbour.size())) {
  visitCellSides(mesh, [&](Index cell, Index /*face*/, int /*outward*/) { ++offsets[cell + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  visitCellSides(
      mesh, [&](Index cell, Index face, int /*outward*/) { faces[offsets[cell + 1]++] = face; });
  offsets.pop_back();
}

VtkShape CellShapes::recognise(Index cell, std::vector<Index>& points) {
  const std::vector<Index>& stream = faceStream(cell);
  const VtkShape shape = recogniseNative(stream, points);
  if (shape == VtkShape::Polyhedron) {
    points.clear();
    for (auto face = stream.begin() + 1; face != stream.end(); face += *face + 1) {
      points.insert(points.end(), face + 1, face + 1 + *face);
    }
    std::sort(points.begin(), points.end());
    points.erase(std::unique(points.begin(), points.end()), points.end());
  }
  return shape;
}

const std::vector<Index>& CellShapes::faceStream(Index cell) {
  const std::int64_t first = cellFaces_.offsets[cell];
  const std::int64_t last = cellFaces_.offsets[cell + 1];
  stream_.assign(1, static_cast<Index>(last - first));
  for (std::int64_t slot = first; slot < last; ++slot) {
    const Index face = cellFaces_.faces[slot];
    const Index* points = &mesh_.facePoints[mesh_.faceOffsets[face]];
    const Index size = mesh_.faceOffsets[face + 1] - mesh_.faceOffsets[face];
    const bool outward = mesh_.owner[face] == cell;
    stream_.push_back(size);
    for (Index i = 0; i < size; ++i) stream_.push_back(points[outward ? i : size - 1 - i]);
  }
  return stream_;
}

}  // namespace spindrift

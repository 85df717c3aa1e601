#pragma once

#include <array>
#include <limits>

#include "base/core/errors.hpp"
#include "base/core/large_vector.hpp"
#include "base/core/text.hpp"
#include "mesh/host/host_mesh.hpp"

namespace spindrift {

using Ijk = std::array<Index, 3>;

/// Calls visit(ijk) from `begin` up to but excluding `end`, with i fastest.
template <class Visit>
void forEachIjk(const Ijk& begin, const Ijk& end, Visit visit) {
  for (Index k = begin[2]; k < end[2]; ++k) {
    for (Index j = begin[1]; j < end[1]; ++j) {
      for (Index i = begin[0]; i < end[0]; ++i) visit(Ijk{i, j, k});
    }
  }
}

/// The numbering of a structured block. Side 2 * axis is its low end along an axis, and side
/// 2 * axis + 1 the high end.
struct Lattice {
  Ijk cells;

  Ijk points() const { return {cells[0] + 1, cells[1] + 1, cells[2] + 1}; }
  Index cell(const Ijk& at) const { return at[0] + cells[0] * (at[1] + cells[1] * at[2]); }
  Index point(const Ijk& at) const {
    return at[0] + (cells[0] + 1) * (at[1] + (cells[1] + 1) * at[2]);
  }

  /// The points on one side of a cell, anticlockwise seen from outside. Opposite sides start at
  /// corresponding points.
  std::array<Index, 4> sidePoints(const Ijk& at, int side) const {
    const Ijk stride = {1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
    const int axis = side / 2;
    const int high = side % 2;
    const Index first = point(at) + high * stride[axis];
    const Index u = stride[(axis + 2 - high) % 3];
    const Index v = stride[(axis + 1 + high) % 3];
    return {first, first + u, first + u + v, first + v};
  }

  /// Calls visit(ijk) for the cells that touch a side.
  template <class Visit>
  void forEachCellOn(int side, Visit visit) const {
    const int axis = side / 2;
    Ijk begin = {};
    Ijk end = cells;
    begin[axis] = side % 2 == 0 ? 0 : cells[axis] - 1;
    end[axis] = begin[axis] + 1;
    forEachIjk(begin, end, visit);
  }
};

/// Adds up the blocks of a hexahedral mesh, in doubles so that no request overflows.
class LatticeSizes {
 public:
  /// Throws InputError at `where` if the block has no cells or takes the mesh past the limit.
  void add(const Ijk& cells, const Location& where) {
    if (cells[0] < 1 || cells[1] < 1 || cells[2] < 1) {
      throw InputError(where, formatText("each direction needs at least 1 cell, not [{}, {}, {}]",
                                         cells[0], cells[1], cells[2]));
    }
    const double x = cells[0];
    const double y = cells[1];
    const double z = cells[2];
    cells_ += x * y * z;
    points_ += (x + 1) * (y + 1) * (z + 1);
    faces_ += 3 * x * y * z + x * y + y * z + z * x;
    if (faces_ > maxFaces) {
      throw InputError(
          where, formatText("{:.0f} cells with {:.0f} faces are too many", cells_, faces_),
          {formatText("the limit is {} faces, about 178 million cells in 3D", maxFaces)});
    }
  }

  /// A mesh with its cells numbered and room for their points and faces.
  HostMesh startMesh() const {
    const auto faces = static_cast<std::size_t>(faces_);
    HostMesh mesh;
    reserveLarge(mesh.points, static_cast<std::size_t>(points_));
    reserveLarge(mesh.faceOffsets, faces + 1);
    reserveLarge(mesh.facePoints, 4 * faces);
    reserveLarge(mesh.owner, faces);
    reserveLarge(mesh.neighbour, 3 * static_cast<std::size_t>(cells_));
    mesh.numberCells(static_cast<Index>(cells_));
    return mesh;
  }

 private:
  static constexpr Index maxFaces = std::numeric_limits<Index>::max() / 4;

  double cells_ = 0;
  double points_ = 0;
  double faces_ = 0;
};

}  // namespace spindrift

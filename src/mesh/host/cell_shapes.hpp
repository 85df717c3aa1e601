#pragma once

#include <cstdint>
#include <vector>

#include "mesh/host/host_mesh.hpp"

namespace spindrift {

/// The faces of each cell: those of cell c are faces[offsets[c] ... offsets[c + 1]).
struct FacesByCell {
  explicit FacesByCell(const HostMesh& mesh);

  std::vector<std::int64_t> offsets;
  std::vector<Index> faces;
};

/// VTK's numbers for them.
enum class VtkShape : std::uint8_t {
  Triangle = 5,
  Polygon = 7,
  Quad = 9,
  Tetrahedron = 10,
  Hexahedron = 12,
  Wedge = 13,
  Pyramid = 14,
  Polyhedron = 42,
};

/// Describes one cell after another as VTK wants them.
class CellShapes {
 public:
  CellShapes(const HostMesh& mesh, const FacesByCell& cellFaces)
      : mesh_(mesh), cellFaces_(cellFaces) {}

  /// Returns the cell's shape and sets `points` to its points, in the order of that shape.
  VtkShape recognise(Index cell, std::vector<Index>& points);

  /// The number of faces, then each face's size and its points, anticlockwise from outside.
  const std::vector<Index>& faceStream(Index cell);

 private:
  const HostMesh& mesh_;
  const FacesByCell& cellFaces_;
  std::vector<Index> stream_;
};

}  // namespace spindrift

#pragma once

#include "base/core/threads.hpp"
#include "mesh/host/host_mesh.hpp"

namespace spindrift {

/// Calls visit(cell, face, outward) for both sides of the interior faces, and the one side of the
/// others. `outward` is 1 for the owner, and otherwise -1. It uses all threads, but only one meets
/// a cell, and takes its faces in order.
template <class Visit>
void visitCellSides(const HostMesh& mesh, const Visit& visit) {
  forEachShare(mesh.cellCount(), [&](const Share cells) {
    const Index *owner = mesh.owner.data(), *neighbour = mesh.neighbour.data();
    const Index interior = mesh.interiorFaceCount(), faces = mesh.faceCount();
    for (Index face = 0; face < faces; ++face) {
      if (cells.has(owner[face])) visit(owner[face], face, 1);
      if (face < interior && cells.has(neighbour[face])) visit(neighbour[face], face, -1);
    }
  });
}

}  // namespace spindrift

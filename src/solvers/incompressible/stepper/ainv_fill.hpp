#pragma once

#include "mesh/host/geometry.hpp"
#include "settings/linear.hpp"

namespace spindrift {

/// The size of one of ainv's factors, for each cell.
struct AinvFill {
  double entries = 0;
  double slots = 0;
};

/// The fill depends on the cells' shapes and the drop tolerance, so this factors the Laplacian of a
/// few small parts of the mesh. Unless the grid `keepsOrder`, their cells are taken front by front.
AinvFill sampleAinvFill(const HostMesh& mesh, const MeshGeometry& geometry,
                        const AinvSettings& settings, bool keepsOrder);

}  // namespace spindrift

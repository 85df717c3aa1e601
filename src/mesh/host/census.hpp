#pragma once

#include "mesh/host/geometry.hpp"

namespace spindrift {

/// What decides the sizes of a solver's arrays on a rank's share of a mesh. Empty faces do not
/// count.
struct MeshCensus {
  /// Cells go in slices of `sliceWidth`, in the input's order. All ranks call it.
  MeshCensus(const HostMesh& mesh, const MeshGeometry& geometry, int sliceWidth);

  double cells = 0;
  double faces = 0;
  double boundaryFaces = 0;  ///< Those with conditions.
  double ghosts = 0;         ///< Behind periodic and shared faces.
  double slots = 0;          ///< Each cell has as many as the one with most faces in its slice.
  /// The share of the slices' columns in which the neighbours are not consecutive.
  double brokenRuns = 0;
  double skewedShare = 0;  ///< Of slices of faces whose centres lie off the line between the cells.
  double warpedShare = 0;  ///< Of slices of faces that are not flat.
  /// The largest sum over a cell's faces of |S| / (|d| V). Times nu dt, it is the diffusion number.
  double stiffness = 0;

  // These hold for the whole mesh.
  int dimensions = 3;
  bool isOrthogonal = true;
  bool isSkewed = false;
  bool isHexahedral = true;
  bool fillsItsBox = false;
};

/// The bytes of their arrays.
double hostBytesOf(const HostMesh& mesh, const MeshGeometry& geometry);

}  // namespace spindrift

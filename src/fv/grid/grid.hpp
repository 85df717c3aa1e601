#pragma once

#include <vector>

#include "fv/grid/skewness.hpp"
#include "fv/grid/topology.hpp"
#include "settings/schemes.hpp"

namespace spindrift {

/// What follows from where a mesh's points are. See FaceMetric for the symbols.
struct GridGeometry {
  /// False if the scheme has no explicit part, or if that is lost in rounding on this mesh.
  bool needsCorrection() const { return correction.size() > 0; }

  Vec<bool, 3> solved{};  ///< False along empty directions.
  double totalVolume = 0;
  BoundaryFaces boundary;
  Array<double> volume;  ///< 1 in padding.
  Block<3> area;
  Array<double> weight;
  Array<double> conductance;
  Block<3> correction;
  Array<double> sine;  ///< Of the angle between S and d. Empty where no correction is needed.
  Skewness skewness;
  Centres centres;  ///< Empty unless asked for, or the grid is skewed.
  Block<3> boundaryCentre;
  SlotGeometry bySlot;  ///< Empty unless fv::streamGeometry has set it since the last update.
};

/// A mesh as kernels see it, on the device.
struct Grid : GridTopology, GridGeometry {
  /// Unless it is `accurate`, it has no skewness and no sines, as OpenFOAM knows of neither.
  Grid(const HostMesh& mesh, const MeshGeometry& geometry, const MeshJoints& joints,
       LaplacianScheme scheme, bool withCentres = false, bool accurate = false);
  /// Of a mesh without points, whose geometry the caller fills in.
  Grid(const HostMesh& mesh, const MeshJoints& joints);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid() = default;

  /// Measures the geometry again, after the same mesh's points have moved. Arrays keep their
  /// memory, so copies of their handles see the new values. The exceptions are the skewness, which
  /// is made anew, and the correction, which appears once it is needed. All ranks call it.
  void update(const HostMesh& mesh, const MeshGeometry& geometry, const MeshJoints& joints);

 private:
  LaplacianScheme scheme_ = LaplacianScheme::Uncorrected;
  bool withCentres_ = false;
  bool accurate_ = false;
};

/// For values that have no conditions of their own: boundary faces take their cell's.
template <class... Blocks>
void extrapolate(const Grid& grid, const Blocks&... blocks) {
  const Components<double> values(blocks...);
  const Array<Index> cell = grid.boundary.cell;
  const Index firstValue = grid.boundary.firstValue;
  forEach(
      "grid::extrapolate", grid.boundary.count, SPINDRIFT_KERNEL(Index b) {
        for (int c = 0; c < values.count; ++c)
          values.first[c][firstValue + b] = values.first[c][cell(b)];
      });
}

/// Waits for the device.
std::vector<Vec3> vectorsToHost(const Block<3>& vectors);

}  // namespace spindrift

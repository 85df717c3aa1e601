#pragma once

// Operators on known fields. The structs evaluate within another kernel, which saves a pass.

#include "fv/grid/grid.hpp"

namespace spindrift::fv {

/// Gauss's theorem with linear interpolation.
class GaussGradient {
 public:
  explicit GaussGradient(const Grid& grid)
      : faces_(grid.cellFaces),
        area_(grid.area),
        weight_(grid.weight),
        streamed_(grid.bySlot.sharedAreas) {}

  /// The outward S, times the neighbour's share in the face's value. It is zero in padding.
  SPINDRIFT_INLINE Vec<Real, 3> sharedArea(Rows cells, Rows slot) const {
    if (streamed_.exist()) return streamed_(slot);
    const auto side = faces_.side(cells, slot);
    return (side.outward * side.neighbourShare(weight_)) * load(area_, side.face);
  }

  /// V grad x = sum of S (x_f - x_P), for each component. Subtracting x_P changes nothing in a
  /// closed cell, and keeps a large mean value from costing digits.
  template <int C, class Values>
  SPINDRIFT_INLINE Vec<Vec<Real, 3>, C> integral(Rows cells, const Values& x) const {
    const Vec<Real, C> own = load(x, cells);
    Vec<Vec<Real, 3>, C> sum{};
    for (const Rows slot : faces_.slots(cells)) {
      const auto rise = load(x, faces_.neighbours[slot]) - own;
      const auto area = sharedArea(cells, slot);
      for (int c = 0; c < C; ++c) sum[c] += rise[c] * area;
    }
    return sum;
  }

  double bytes() const {
    return streamed_.exist() ? bytesOf(faces_.neighbours, streamed_.values)
                             : bytesOf(faces_, area_, weight_);
  }

 private:
  CellFaces faces_;
  Block<3> area_;
  Array<double> weight_;
  SlotVectors streamed_;
};

/// The sums over cells' faces of the outflow, and of its magnitude.
struct SurfaceSums {
  Real net{};
  Real gross{};
};

SPINDRIFT_INLINE SurfaceSums surfaceIntegral(const CellFaces& faces, Rows cells,
                                             const Array<double>& flux) {
  SurfaceSums sums;
  for (const Rows slot : faces.slots(cells)) {
    const auto side = faces.side(cells, slot);
    const Real outflow = side.outward * load(flux, side.face);
    sums.net += outflow;
    sums.gross += magnitude(outflow);
  }
  return sums;
}

/// Linear interpolation to the faces.
void interpolate(const Grid& grid, const Block<1>& x, const Array<double>& result);

/// S . U_f
void flux(const Grid& grid, const Block<3>& U, const Array<double>& result);

/// The reverse: in each cell, the velocity whose fluxes come nearest to the given ones.
void reconstruct(const Grid& grid, const Array<double>& flux, const Block<3>& U);

}  // namespace spindrift::fv

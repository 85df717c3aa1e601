#pragma once

#include "flow/flow_state.hpp"
#include "fv/gradient.hpp"

namespace spindrift {

/// The viscous and turbulent stress on boundary faces.
struct BoundaryStress {
  BoundaryFaces faces;
  Block<9> gradU;
  Block<1> nut;  ///< May be empty.
  Viscosity nu;

  SPINDRIFT_INLINE double viscosity(Index b) const {
    const Index at = faces.firstValue + b;
    return nut.extent(0) > 0 ? nu(at) + nut(at, 0) : nu(at);
  }

  /// The force of the boundary on the fluid, by area and density.
  SPINDRIFT_INLINE Vec3 traction(Index b) const {
    const Vec<double, 9> slope = load(gradU, Lanes<1>{faces.firstValue + b});
    const Vec3 normal = load(faces.normal, Lanes<1>{b});
    return viscosity(b) * (fv::along(slope, normal) + fv::transposedPart(slope, normal));
  }
};

}  // namespace spindrift

#pragma once

#include "fv/operators/gradient.hpp"
#include "solvers/incompressible/flow/flow_solver.hpp"

namespace spindrift {

/// The viscous and turbulent stress on boundary faces.
struct BoundaryStress {
  BoundaryFaces faces;
  MixedBlock<9> gradU;
  Block<1> nut;  ///< May be empty.
  Viscosity nu;
  Block<3> U;
  bool isBalanced;  ///< The momentum equation has the transposed part, as the cell's gradient gives
                    ///< it.

  BoundaryStress(const Grid& grid, const FlowState& state, FlowSolver& solver, Viscosity viscosity)
      : faces(grid.boundary),
        gradU(solver.velocityGradient()),
        nut(state.turbulence.nut),
        nu(std::move(viscosity)),
        U(state.U.values),
        isBalanced(solver.settings().schemes.transposedStress || !solver.settings().isAccurate()) {}

  SPINDRIFT_INLINE double viscosity(Index b) const {
    const Index at = faces.firstValue + b;
    return nut.extent(0) > 0 ? nu(at) + nut(at, 0) : nu(at);
  }

  /// The force of the boundary on the fluid, by area and density.
  SPINDRIFT_INLINE Vec3 traction(Index b) const {
    const Vec<double, 9> slope = load(gradU, Lanes<1>{faces.firstValue + b});
    const Vec3 normal = load(faces.normal, Lanes<1>{b});
    return viscosity(b) *
           (fv::along(slope, normal) + transposedShare(b) * fv::transposedPart(slope, normal));
  }

  /// That part is the wall's curvature times the velocity: the wall's own, and not the cell's.
  SPINDRIFT_INLINE double transposedShare(Index b) const {
    const Vec3 own = load(U, Lanes<1>{faces.cell(b)});
    if (isBalanced || dot(own, own) == 0) return 1;
    return smaller(larger(dot(load(U, Lanes<1>{faces.firstValue + b}), own) / dot(own, own), 0.0),
                   2.0);
  }
};

}  // namespace spindrift

#pragma once

// The kernels that couple pressure and velocity. With A the momentum equation's diagonal per
// volume, rAU = 1 / A, and H all else in it but the pressure:
//   U   = HbyA - rAU grad p
//   phi = phiHbyA - rAU_f S . grad p      (Rhie and Chow 1983)

#include "flow/flow_state.hpp"
#include "fv/assemble.hpp"

namespace spindrift {

struct MomentumSplit {
  Block<3> HbyA;
  Block<1> rAU;
};

/// result = the equation's source - V grad p
void addPressureForce(const Grid& grid, const fv::Equation<3>& momentum, const Field<1>& p,
                      const Block<3>& result);

/// A is the mean of the components' diagonals; their differences from it go into H.
void splitMomentum(const Grid& grid, const fv::Equation<3>& momentum, const Field<3>& U,
                   const MomentumSplit& split);

/// Sets phi = S . HbyA_f + rAU_f memory, and rAU_f. Where a condition fixes the normal velocity,
/// phi is that velocity's flux and rAU_f is 0, so that no pressure can change it.
///
/// If `consistent`, A and H are interpolated instead of rAU and HbyA (Cubero and Fueyo 2007). The
/// step then enters the face's equation only through its time derivative.
void predictFlux(const Grid& grid, const FlowState& state, const MomentumSplit& split,
                 const Array<double>& memory, bool consistent, const Array<double>& rAUf);

/// phi -= rAU_f S . grad p, with `correction` the explicit part that the equation for p had.
void correctFlux(const Grid& grid, const FlowState& state, const Array<double>& rAUf,
                 const Block<1>& correction);

void correctVelocity(const Grid& grid, const FlowState& state, const MomentumSplit& split);

}  // namespace spindrift

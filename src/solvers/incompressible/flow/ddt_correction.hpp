#pragma once

// delta = phi - S . U_f is how far a face's flux departs from its cells' velocity.

#include "fv/operators/time_scheme.hpp"
#include "physics/sources/rotating_frames.hpp"
#include "solvers/incompressible/flow/flow_state.hpp"

namespace spindrift {

/// The past's part in the time derivative of delta:
///   gamma (current delta_n - previous delta_{n-1}).
/// Without it, Rhie-Chow's coupling fades with the step. gamma is 1 if consistent and
/// 1 - min(|delta_n| / |phi_n|, 1) if limited. Unless the solver `projects`, it is 0 in rotating
/// frames and on boundaries that may fix the velocity, as in OpenFOAM.
void computeDdtCorrection(const Grid& grid, const FlowState& state, const RotatingFrames& frames,
                          const fv::TimeWeights& weights, FluxCorrection correction, bool projects,
                          const Array<double>& result);

/// What a face's offset and warp add to the flux of the interpolated velocity.
void skewFlux(const Grid& grid, const FlowState& state, const MixedBlock<9>& gradU,
              const Array<double>& result);

/// U_f on a boundary face whose flux follows the pressure.
SPINDRIFT_INLINE Vec3 openVelocity(const ConditionView<3>& conditions, Index b, const Block<3>& U) {
  const Vec3 own = load(U, Lanes<1>{conditions.faces.cell(b)});
  const ConditionType type = conditions.type(b);
  return bindsFlux(type) || type == ConditionType::FixedGradient ? conditions.faceValue(b, own)
                                                                 : own;
}

/// Rhie and Chow's damping there: S . grad p - S . force, as far as the flux is free.
SPINDRIFT_INLINE double openDamping(const ConditionView<3>& conditions, Index b, const Vec3& S,
                                    double conductance, const Block<1>& p,
                                    const Block<1>& explicitSlope, const Block<3>& force) {
  const BoundaryFaces& faces = conditions.faces;
  double slope = conductance * (p(faces.firstValue + b, 0) - p(faces.cell(b), 0));
  if (explicitSlope.extent(0) > 0) slope += explicitSlope(faces.firstFace + b, 0);
  const double free = bindsFlux(conditions.type(b)) ? 1 - conditions.normalFraction(b) : 1;
  return free * (slope - dot(S, load(force, Lanes<1>{faces.cell(b)})));
}

}  // namespace spindrift

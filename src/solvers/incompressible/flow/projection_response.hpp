#pragma once

// The coupling of `numerics: accurate`: an incremental projection in rotational form. With q the
// change of p, A the diagonal per volume and w the velocity that a unit force gives,
//   U*   = U + (b - M U - grad p) / A             nothing new straight after the predictor
//   phi* = S . U*_f + delta,    A_f delta = ddtCorrection - (S . grad p - S . (grad p)_f)
//   phi  = phi* - w_f (1 + sin theta) |S| Delta (q_N - q_P)
//   U    = U* - w grad q,       p += q - 0.6 nu div(phi*)
// delta is Rhie and Chow's (1983) damping. It obeys an equation of its own in time, so a steady
// state depends neither on the step nor on the relaxation. The factor 1 + sin theta outweighs the
// non-orthogonal part, which lags. The last term is the viscous part of the pressure's response
// (Cahouet and Chabard 1988; Timmermans, Minev and van de Vosse 1996), of which a chequerboard
// sees twice the factor.

#include "solvers/incompressible/flow/momentum_response.hpp"
#include "solvers/incompressible/flow/unit_response.hpp"

namespace spindrift {

class ProjectionResponse final : public MomentumResponse {
 public:
  explicit ProjectionResponse(const Coupling& coupling);

  void prepare(const MomentumStep& step) override;
  void split(bool followsPredictor) override;
  void predictFlux(const FaceTerms& terms, const Block<1>& explicitSlope,
                   const Array<double>& rAUf) override;
  Block<1> laggedSlope(const Block<1>& explicitSlope, const Array<double>& rAUf) override;
  void beforeSolve(const fv::Equation<1>& equation) override;
  void correctPressure() override;
  bool takesGradient() const override { return coupling_.form.isPlainGauss(); }
  void correctVelocity(bool last) override;

  void relax(const MomentumStep& step, const Array<double>& rowSums, const Block<1>& inertia) const;
  void completeDdtCorrection(const MomentumStep& step, const Block<1>& inertia) const;
  void limitRotation() const;
  void addGivenChange() const;
  void limitRotationAtWalls() const;
  void takeHydrostaticJump(const Array<double>& rAUf) const;

 private:
  struct Leases {
    Leases(ScratchPool& scratch, const GridSizes& sizes, bool sweeps, bool hydrostaticJumps)
        : velocity(scratch.block<3>(sweeps ? sizes.values : 0)),
          change(scratch.block<1>(sizes.values)),
          rotation(scratch.block<1>(sizes.values)),
          hydrostaticJump(scratch.block<1>(hydrostaticJumps ? sizes.faces : 0)) {}

    ScratchPool::Lease<Block<3>> velocity;
    ScratchPool::Lease<Block<1>> change, rotation, hydrostaticJump;
  };

  fv::CellDiffusivity viscosity() const;

  Coupling coupling_;
  const Grid& grid_;
  UnitResponse unit_;
  Block<1> diagonal_;            // A
  Array<double> mostViscosity_;  // For the rotational term. Empty if all cells are alike.
  Array<double> length_;         // Empty unless the flow is steady.
  std::optional<Leases> leases_;
  Block<3> velocity_;  // U*
  Block<1> change_;    // The old p, and after the solve q.
  Block<1> rotation_;
  Block<1> hydrostaticJump_;  // What a renewed hydrostatic jump adds to S . grad p. Empty but in a
                              // first corrector.
  bool hydrostaticJumpIsDue_ = false;
};

}  // namespace spindrift

#pragma once

#include <memory>
#include <optional>

#include "flow/buoyancy.hpp"
#include "flow/closed_domain.hpp"
#include "flow/coupling.hpp"
#include "flow/porous_response.hpp"
#include "fv/field_report.hpp"
#include "physics/rotating_frames.hpp"

namespace spindrift {

/// Solves for the pressure that makes the flux free of divergence, and corrects phi and U by it.
class PressureCorrection {
 public:
  /// The arguments must outlive it. `buoyancy` may be null.
  PressureCorrection(const Grid& grid, const FlowSettings& settings, const FlowState& state,
                     const RotatingFrames& frames, Sources& sources, ScratchPool& scratch,
                     const Buoyancy* buoyancy);

  /// All the correctors of one momentum equation. `memory` is empty in a steady flow. It stops
  /// early if a solve diverges.
  void correct(const fv::Equation<3>& momentum, const Array<double>& memory, bool finalOuter,
               FieldReport<1>& report);

  /// Call it whenever p has changed elsewhere.
  void updateGradient() const;

  /// Sets p so that it holds a fluid at rest as well as any pressure can.
  void balanceBuoyancy();

  /// Where no patch does, brings p to the level of the reference.
  void setLevel() const;

  /// Forgets what was built for the present matrix.
  void resetSolver();

  const fv::Equation<1>& equation() const { return equation_; }
  Pressure pressure() const { return {state_.p.values, force_.size() > 0 ? force_ : gradient_}; }
  const std::optional<ClosedDomain>& closedDomain() const { return closed_; }

 private:
  struct Pass {
    bool newMatrix;
    bool final;
  };

  void correctPredictedVelocity(const fv::Equation<3>& momentum);
  void sweepThroughPorosity(const PorousResponse& porous, const fv::Equation<3>& momentum) const;
  void correctOnce(const fv::Equation<3>& momentum, const Array<double>& memory, int corrector,
                   const Block<1>& anchor, double relaxation, FieldReport<1>& report);
  void takeGradient() const;
  void solve(const Array<double>& rAUf, const Block<1>& correction, Pass pass,
             FieldReport<1>& report);

  const Grid& grid_;
  const FlowSettings& settings_;
  const FlowState& state_;
  const RotatingFrames& frames_;
  Sources& sources_;
  ScratchPool& scratch_;
  fv::Equation<1> equation_;
  std::unique_ptr<LinearSolver<1>> solver_;
  std::optional<ClosedDomain> closed_;
  std::optional<PorousResponse> porous_;
  const Buoyancy* buoyancy_;
  Block<3> gradient_;
  Block<3> force_;  // With p_rgh, this takes the place of the gradient in the momentum equation.
};

}  // namespace spindrift

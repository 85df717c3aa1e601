#pragma once

#include <memory>
#include <optional>

#include "flow/closed_domain.hpp"
#include "flow/coupling.hpp"
#include "flow/diagnostics.hpp"
#include "fv/time_scheme.hpp"
#include "linalg/solver.hpp"

namespace spindrift {

/// The solves of one field in one step.
template <int C>
struct FieldReport {
  int solves = 0;
  Vec<double, C> firstResidual{};
  Vec<int, C> iterations{};
  std::optional<double> missedResidual;  ///< Where a solve ran out of iterations.
};

struct StepReport {
  FieldReport<3> U;
  FieldReport<1> p;
  FlowHealth health;
};

/// Transient laminar flow by PISO (Issa 1986), as icoFoam arranges it.
class Piso {
 public:
  /// The grid and the state must outlive it.
  Piso(const Grid& grid, const FlowSettings& settings, FlowState& state);

  /// Takes the state through one step, to `time`. Throws DivergenceError if it blows up; report()
  /// then holds as much of the step as was done. Throws InputError, and leaves the fields as they
  /// were, if the boundary conditions admit no solution at that time.
  void advance(double time, double step);

  /// Before the first step it holds only the starting state's health.
  const StepReport& report() const { return report_; }

  /// Throws DivergenceError with the symptom and the place where the flow is fastest.
  [[noreturn]] void fail(const std::string& symptom) const { watch_.fail(state_.U, symptom); }

 private:
  bool consistent() const { return settings_.schemes.fluxCorrection == FluxCorrection::Consistent; }
  void projectStart(double step);
  void takeStep(double time, double step);
  void assembleMomentum(const fv::TimeWeights& weights);
  void predictVelocity();
  void correct(int corrector, const Array<double>& memory);

  template <int C>
  void record(const SolveReport<C>& solve, const Field<C>& field, FieldReport<C>& report) const;

  const Grid& grid_;
  FlowSettings settings_;
  FlowState& state_;
  ScratchPool scratch_;
  std::optional<ClosedDomain> closed_;
  fv::Equation<3> momentum_;
  fv::Equation<1> pressure_;
  std::unique_ptr<LinearSolver<3>> momentumSolver_;
  std::unique_ptr<LinearSolver<1>> pressureSolver_;
  FlowWatch watch_;
  StepReport report_;
};

}  // namespace spindrift

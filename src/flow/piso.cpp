#include "flow/piso.hpp"

#include "device/profile.hpp"
#include "flow/time_levels.hpp"
#include "fv/convection.hpp"
#include "fv/normal_correction.hpp"

namespace spindrift {

Piso::Piso(const Grid& grid, const FlowSettings& settings, FlowState& state)
    : grid_(grid),
      settings_(settings),
      state_(state),
      momentum_("flow::momentum", grid),
      pressure_("flow::pressure", grid, !state.p.conditions.fixSomewhere()),
      pressureSolver_(makeSolver(settings.linearP, pressure_.matrix, scratch_)),
      watch_(grid, state) {
  if (settings.momentumPredictor)
    momentumSolver_ = makeSolver(settings.linearU, momentum_.matrix, scratch_);
  if (pressure_.matrix.singular()) closed_.emplace(grid, settings.pressureReference);
  report_.health = watch_.check();
  if (state.untouched) {
    report_.health.courantRate = std::max(report_.health.courantRate, watch_.boundaryCourantRate());
  }
}

void Piso::advance(double time, double step) {
  if (state_.untouched && consistent()) projectStart(step);
  state_.untouched = false;
  takeStep(time, step);
}

// Formulas leave the fluxes slightly out of balance. Within a real step, the jump that balances
// them would cost the time scheme an order, so a step of next to no length takes it first.
void Piso::projectStart(double step) {
  const auto p = scratch_.block<1>(grid_.sizes.values);
  copyOnDevice(state_.p.values, *p);
  takeStep(state_.time, 1e-6 * step);
  copyOnDevice(*p, state_.p.values);
  state_.previousStep = 0;
  // That step's matrix is unlike the real ones, so nothing built for it is kept.
  pressureSolver_ = makeSolver(settings_.linearP, pressure_.matrix, scratch_);
}

void Piso::takeStep(double time, double step) {
  const ProfileRegion region("flow::step");
  state_.U.conditions.setTime(time);
  state_.p.conditions.setTime(time);
  if (closed_) closed_->requireWayOut(state_.U.conditions, time);
  state_.time = time;
  report_ = {};

  const fv::TimeWeights weights =
      fv::timeWeights(settings_.schemes.time, step, state_.previousStep);
  const auto memory = scratch_.array(grid_.sizes.faces);
  fluxMemory(grid_, state_, weights, settings_.schemes.fluxCorrection, *memory);

  assembleMomentum(weights);
  if (momentumSolver_) predictVelocity();
  for (int corrector = 0; corrector < settings_.correctors; ++corrector) {
    correct(corrector, *memory);
  }

  if (closed_) closed_->setPressureLevel(state_.p);
  if (state_.keepsPrevious()) state_.previousStep = step;
  report_.health = watch_.check();
}

// grad p stays out of the equation, because H must not contain it.
void Piso::assembleMomentum(const fv::TimeWeights& weights) {
  const Schemes& schemes = settings_.schemes;
  const Field<3>& U = state_.U;
  const auto past = scratch_.block<3>(state_.keepsPrevious() ? grid_.sizes.values : 0);
  if (state_.keepsPrevious()) {
    shiftTimeLevels(grid_, state_, weights, consistent(), *past);
  }
  // The conditions have moved on in time. The ghosts have shifted with their cells.
  U.conditions.applyOnFaces(U.values);
  state_.p.conditions.applyOnFaces(state_.p.values);

  const fv::ConvectionWeights convected(grid_, schemes.convection, state_.phi, scratch_);
  const fv::NormalCorrection<3> correction(grid_, schemes, U.values, scratch_);
  const auto dUdt = state_.keepsPrevious()
                        ? fv::ddt(grid_, weights.next, 1, *past)
                        : fv::ddt(grid_, weights.next, weights.current, U.values);
  fv::assemble(
      grid_, momentum_, U,
      dUdt + fv::div(state_.phi, *convected) - fv::laplacian(grid_, {settings_.nu}, *correction));
}

void Piso::predictVelocity() {
  const ProfileRegion region("flow::momentumSolve");
  const auto source = scratch_.block<3>(grid_.sizes.paddedCells);
  addPressureForce(grid_, momentum_, state_.p, *source);
  momentumSolver_->refresh();
  record(momentumSolver_->solve(*source, state_.U.values, settings_.linearU.finalTolerance),
         state_.U, report_.U);
  state_.U.updateBoundary();
}

void Piso::correct(int corrector, const Array<double>& memory) {
  const Field<1>& p = state_.p;
  const auto HbyA = scratch_.block<3>(grid_.sizes.values);
  const auto rAU = scratch_.block<1>(grid_.sizes.values);
  const auto rAUf = scratch_.array(grid_.sizes.faces);
  const MomentumSplit split{*HbyA, *rAU};
  splitMomentum(grid_, momentum_, state_.U, split);
  predictFlux(grid_, state_, split, memory, consistent(), *rAUf);
  if (closed_) closed_->balanceFlux(state_, *rAUf);

  for (int pass = 0; pass <= settings_.nonOrthogonalCorrectors; ++pass) {
    const fv::NormalCorrection<1> correction(grid_, settings_.schemes, p.values, scratch_);
    // In this order the diagonal is positive, as CG expects. The matrix holds for the whole step.
    const auto continuity = fv::div(state_.phi) - fv::laplacian(grid_, {0, *rAUf}, *correction);
    if (corrector == 0 && pass == 0) {
      fv::assemble(grid_, pressure_, p, continuity);
      const ProfileRegion region("flow::pressureSetup");
      pressureSolver_->refresh();
    } else {
      fv::assemble<fv::Parts::SourceOnly>(grid_, pressure_, p, continuity);
    }

    const bool lastPass = pass == settings_.nonOrthogonalCorrectors;
    const bool final = lastPass && corrector + 1 == settings_.correctors;
    {
      const ProfileRegion region("flow::pressureSolve");
      const LinearSettings& linear = settings_.linearP;
      record(pressureSolver_->solve(pressure_.source, p.values,
                                    final ? linear.finalTolerance : linear.tolerance),
             p, report_.p);
    }
    p.updateBoundary();
    if (lastPass) correctFlux(grid_, state_, *rAUf, *correction);
  }
  correctVelocity(grid_, state_, split);
}

template <int C>
void Piso::record(const SolveReport<C>& solve, const Field<C>& field,
                  FieldReport<C>& report) const {
  if (report.solves++ == 0) report.firstResidual = solve.initialResidual;
  report.iterations += solve.iterations;
  if (solve.outcome == SolveOutcome::Diverged) watch_.fail(field, "diverged in its linear solver");
  if (solve.outcome == SolveOutcome::OutOfIterations) {
    const double* residuals = solve.finalResidual.components;
    report.missedResidual = *std::max_element(residuals, residuals + C);
  }
}

}  // namespace spindrift

#include "flow/pressure_correction.hpp"

#include "device/profile.hpp"
#include "fv/normal_correction.hpp"

namespace spindrift {
namespace {

void relaxTowards(const Block<1>& anchor, double factor, const Block<1>& p) {
  forEachPack(
      "flow::relaxPressure", static_cast<Index>(p.size()), SPINDRIFT_KERNEL(Rows at) {
        store(p, at, load(anchor, at) + factor * (load(p, at) - load(anchor, at)));
      });
}

}  // namespace

PressureCorrection::PressureCorrection(const Grid& grid, const FlowSettings& settings,
                                       const FlowState& state, const RotatingFrames& frames,
                                       Sources& sources, ScratchPool& scratch)
    : grid_(grid),
      settings_(settings),
      state_(state),
      frames_(frames),
      sources_(sources),
      scratch_(scratch),
      equation_("flow::pressure", grid, !state.p.conditions.fixSomewhere()) {
  resetSolver();
  if (equation_.matrix.singular()) closed_.emplace(grid, settings.pressureReference);
  if (settings.porosity == PorosityTreatment::Implicit) porous_.emplace(grid);
  if (grid.needsCorrection() || settings.simplec || porous_ ||
      !settings.schemes.gradientP.isPlain()) {
    gradient_ = allocate<Block<3>>("flow::gradP", grid.sizes.values);
  }
}

void PressureCorrection::resetSolver() {
  solver_ = makeSolver(settings_.linearP, equation_.matrix, scratch_, grid_.origin.cellCentres);
}

void PressureCorrection::updateGradient() const {
  if (gradient_.size() == 0) return;
  fv::gradient<1>(grid_, state_.p.values, gradient_, settings_.schemes.gradientP);
}

void PressureCorrection::correct(const fv::Equation<3>& momentum, const Array<double>& memory,
                                 bool finalOuter, FieldReport<1>& report) {
  if (settings_.momentumPredictor && sources_.correctPredictor())
    correctPredictedVelocity(momentum);
  if (porous_) sweepThroughPorosity(*porous_, momentum);
  const double relaxation = settings_.relaxationP.at(finalOuter);
  const bool relaxed = relaxation > 0 && relaxation < 1;
  const auto anchor = scratch_.block<1>(relaxed ? grid_.sizes.values : 0);
  if (relaxed) copyOnDevice(state_.p.values, *anchor);
  for (int corrector = 0; corrector < settings_.correctors && !report.diverged; ++corrector) {
    correctOnce(momentum, memory, corrector, *anchor, relaxation, report);
  }
  sources_.settleForcing();
}

void PressureCorrection::correctPredictedVelocity(const fv::Equation<3>& momentum) {
  const auto HbyA = scratch_.block<3>(grid_.sizes.values);
  const auto rAU = scratch_.block<1>(grid_.sizes.values);
  splitMomentum(grid_, momentum, state_.U, {*HbyA, *rAU, {}}, 1);
  sources_.correct(state_.U, {}, *rAU);
}

// Jacobi's sweeps with the whole tensor, in place of the momentum predictor.
void PressureCorrection::sweepThroughPorosity(const PorousResponse& porous,
                                              const fv::Equation<3>& momentum) const {
  const auto HbyA = scratch_.block<3>(grid_.sizes.values);
  const auto rAU = scratch_.block<1>(grid_.sizes.values);
  const MomentumSplit split{*HbyA, *rAU, {}};
  porous.update(sources_, state_.U);
  for (int sweep = 0; sweep < settings_.porositySweeps; ++sweep) {
    splitMomentum(grid_, momentum, state_.U, split, 1);
    porous.absorb(split);
    porous.correctVelocity(state_.U, gradient_, split);
  }
}

void PressureCorrection::correctOnce(const fv::Equation<3>& momentum, const Array<double>& memory,
                                     int corrector, const Block<1>& anchor, double relaxation,
                                     FieldReport<1>& report) {
  const Field<1>& p = state_.p;
  const Schemes& schemes = settings_.schemes;
  const auto HbyA = scratch_.block<3>(grid_.sizes.values);
  const auto rAU = scratch_.block<1>(grid_.sizes.values);
  const auto rAtU = scratch_.block<1>(settings_.simplec ? grid_.sizes.values : 0);
  const auto rAUf = scratch_.array(grid_.sizes.faces);
  const MomentumSplit split{*HbyA, *rAU, *rAtU};
  // A transient row sum may be near zero, where a steady one has its relaxation.
  splitMomentum(grid_, momentum, state_.U, split, settings_.isSteady() ? 1e6 : 10);
  if (porous_) porous_->absorb(split);
  p.follow(state_.phi, state_.U);

  for (int pass = 0; pass <= settings_.nonOrthogonalCorrectors; ++pass) {
    const fv::NormalCorrection normal(grid_, schemes, p.values, scratch_, gradient_);
    const auto withCrossFlow = scratch_.block<1>(porous_ ? grid_.sizes.faces : 0);
    const Block<1> correction = porous_ ? *withCrossFlow : *normal;
    if (pass == 0) {
      predictFlux(grid_, state_, split, memory, *normal,
                  schemes.fluxCorrection == FluxCorrection::Consistent, *rAUf);
      if (porous_) porous_->setFaceResponse(*rAUf);
      constrainFlux(grid_, state_, *rAUf);
      frames_.makeRelative(state_.phi);
      if (closed_) closed_->balanceFlux(state_, *rAUf);
      if (settings_.simplec) addLaggedPressure(grid_, split, gradient_);
    }
    if (porous_) porous_->addCrossFlow(*normal, *rAUf, gradient_, correction);
    const bool lastPass = pass == settings_.nonOrthogonalCorrectors;
    solve(*rAUf, correction,
          {pass == 0 && (corrector == 0 || p.conditions.dependOnFlow()),
           lastPass && corrector + 1 == settings_.correctors && !settings_.isSteady()},
          report);
    if (report.diverged) return;
    if (lastPass) correctFlux(grid_, state_.phi, p.values, *rAUf, correction);
    if (lastPass && anchor.size() > 0) relaxTowards(anchor, relaxation, p.values);
    updateGradient();
  }
  state_.U.follow(state_.phi, state_.U);
  if (porous_) {
    porous_->correctVelocity(state_.U, gradient_, split);
  } else {
    correctVelocity(grid_, state_.U, pressure(), split);
  }
  if (state_.U.conditions.recycle(state_.U.values))
    state_.U.conditions.applyOnFaces(state_.U.values);
  sources_.correct(state_.U, split.response(), split.rAU);
}

void PressureCorrection::solve(const Array<double>& rAUf, const Block<1>& correction, Pass pass,
                               FieldReport<1>& report) {
  const Field<1>& p = state_.p;
  // In this order the diagonal is positive, as CG expects.
  const auto continuity = fv::div(state_.phi) - fv::laplacian<1>(grid_, {0, rAUf}, correction);
  if (pass.newMatrix) {
    fv::assemble(grid_, equation_, p, continuity);
    const ProfileRegion region("flow::pressureSetup");
    solver_->refresh();
  } else {
    fv::assemble<fv::Parts::SourceOnly>(grid_, equation_, p, continuity);
  }
  {
    const ProfileRegion region("flow::pressureSolve");
    report.add(solver_->solve(equation_.source, p.values, settings_.linearP.at(pass.final)));
  }
  p.updateBoundary();
}

}  // namespace spindrift

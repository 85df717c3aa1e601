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
                                       Sources& sources, ScratchPool& scratch,
                                       const Buoyancy* buoyancy)
    : grid_(grid),
      settings_(settings),
      state_(state),
      frames_(frames),
      sources_(sources),
      scratch_(scratch),
      equation_("flow::pressure", grid, !state.p.conditions.fixSomewhere()),
      buoyancy_(buoyancy) {
  resetSolver();
  if (equation_.matrix.singular()) closed_.emplace(grid, settings.pressureReference);
  if (settings.porosity == PorosityTreatment::Implicit) porous_.emplace(grid);
  if (settings.solvesForPrgh()) force_ = allocate<Block<3>>("flow::netGradient", grid.sizes.values);
  if (grid.needsCorrection() || settings.simplec || porous_ ||
      !settings.schemes.gradientP.isPlain() || (buoyancy != nullptr && force_.size() == 0)) {
    gradient_ = allocate<Block<3>>("flow::gradP", grid.sizes.values);
  }
}

void PressureCorrection::resetSolver() {
  solver_ = makeSolver(settings_.linearP, equation_.matrix, scratch_, grid_.origin.cellCentres);
}

void PressureCorrection::takeGradient() const {
  if (gradient_.size() == 0) return;
  const bool lessLift = buoyancy_ != nullptr && force_.size() == 0;
  fv::gradient<1>(grid_, state_.p.values, gradient_, settings_.schemes.gradientP,
                  lessLift ? buoyancy_->lift() : Array<double>());
}

void PressureCorrection::updateGradient() const {
  takeGradient();
  if (force_.size() == 0) return;
  const fv::NormalCorrection normal(grid_, settings_.schemes, state_.p.values, scratch_, gradient_);
  const auto known = scratch_.block<1>(grid_.sizes.faces);
  buoyancy_->addTo(*normal, *known);
  buoyancy_->reconstructGradient(*known, force_);
}

// At rest the non-orthogonal correction vanishes, as it acts on the gradient less the lift.
void PressureCorrection::balanceBuoyancy() {
  const auto open = scratch_.array(grid_.sizes.faces), flux = scratch_.array(grid_.sizes.faces);
  const auto known = scratch_.block<1>(grid_.sizes.faces);
  fillFromHost(*open, [](Index /*face*/) { return 1.0; });
  setToZero(*flux);
  buoyancy_->addTo({}, *known);
  fv::assemble(grid_, equation_, state_.p,
               fv::div(*flux) - fv::laplacian<1>(grid_, {0, *open}, *known));
  solver_->refresh();
  solver_->solve(equation_.source, state_.p.values, {1e-13});
  state_.p.updateBoundary();
  setLevel();
  resetSolver();
}

void PressureCorrection::setLevel() const {
  if (force_.size() > 0) buoyancy_->completePressure();
  if (!closed_) return;
  closed_->setPressureLevel(state_.p, state_.wholePressure);
  if (force_.size() > 0) buoyancy_->completePressure();
  // The relaxed values on the walls have just caught up with their hydrostatic gradient.
  if (buoyancy_ != nullptr && force_.size() == 0 && settings_.isSteady()) takeGradient();
}

void PressureCorrection::correct(const fv::Equation<3>& momentum, const Array<double>& memory,
                                 bool finalOuter, FieldReport<1>& report) {
  if (buoyancy_ != nullptr && (settings_.simplec || porous_)) {
    state_.p.conditions.applyOnFaces(state_.p.values);
    takeGradient();
  }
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
  // The next predictor has the non-orthogonal part of the new p.
  if (force_.size() > 0 && grid_.needsCorrection() && settings_.momentumPredictor) updateGradient();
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
    const auto withLift = scratch_.block<1>(buoyancy_ != nullptr ? grid_.sizes.faces : 0);
    if (buoyancy_ != nullptr) buoyancy_->addTo(*normal, *withLift);
    const Block<1> known = buoyancy_ != nullptr ? *withLift : *normal;
    const Block<1> correction = porous_ ? *withCrossFlow : known;
    if (pass == 0) {
      predictFlux(grid_, state_, split, memory, known,
                  schemes.fluxCorrection == FluxCorrection::Consistent, *rAUf);
      if (porous_) porous_->setFaceResponse(*rAUf);
      constrainFlux(grid_, state_, *rAUf);
      frames_.makeRelative(state_.phi);
      if (closed_) closed_->balanceFlux(state_, *rAUf, buoyancy_ != nullptr);
      if (settings_.simplec) addLaggedPressure(grid_, split, gradient_);
    }
    if (porous_) porous_->addCrossFlow(known, *rAUf, gradient_, correction);
    const bool lastPass = pass == settings_.nonOrthogonalCorrectors;
    solve(*rAUf, correction,
          {pass == 0 && (corrector == 0 || p.conditions.dependOnFlow()),
           lastPass && corrector + 1 == settings_.correctors && !settings_.isSteady()},
          report);
    if (report.diverged) return;
    if (lastPass) correctFlux(grid_, state_.phi, p.values, *rAUf, correction);
    if (lastPass && anchor.size() > 0) relaxTowards(anchor, relaxation, p.values);
    takeGradient();
    if (lastPass && force_.size() > 0) buoyancy_->reconstructGradient(known, force_);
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

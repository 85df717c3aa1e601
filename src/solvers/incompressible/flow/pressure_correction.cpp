#include "solvers/incompressible/flow/pressure_correction.hpp"

#include "parallel/device/profile.hpp"
#include "solvers/incompressible/flow/backflow.hpp"
#include "solvers/incompressible/flow/mesh_flux.hpp"

namespace spindrift {
namespace {

void relaxTowards(const Block<1>& anchor, double factor, const Block<1>& p) {
  forEachPack(
      "flow::relaxPressure", static_cast<Index>(anchor.size()), SPINDRIFT_KERNEL(Rows at) {
        store(p, at, load(anchor, at) + factor * (load(p, at) - load(anchor, at)));
      });
}

}  // namespace

PressureCorrection::PressureCorrection(const Grid& grid, const FlowSettings& settings,
                                       const FlowState& state, const fv::Equation<3>& momentum,
                                       const RotatingFrames& frames, Sources& sources,
                                       Circuits& circuits, ScratchPool& scratch,
                                       const Buoyancy* buoyancy)
    : grid_(grid),
      settings_(settings),
      state_(state),
      frames_(frames),
      sources_(sources),
      circuits_(circuits),
      scratch_(scratch),
      pockets_(Pockets::mayForm(grid) ? std::make_unique<Pockets>(grid, state) : nullptr),
      equation_("flow::pressure", grid, !state.p.conditions.fixSomewhere() && !pockets_,
                settings.precision),
      form_(makePressureForm(grid, settings, state, buoyancy, scratch)),
      response_(makeMomentumResponse({grid, settings, state, momentum, *form_, sources, scratch})) {
  resetSolver();
  PressureReference reference = settings.pressureReference;
  reference.value -= settings.pressureDatum;
  if (!state.p.conditions.fixSomewhere()) closed_.emplace(grid, reference);
}

void PressureCorrection::resetSolver() {
  solver_.reset();  // Its memory serves the new one.
  solver_ = makeSolver(settings_.linearP, equation_.matrix, scratch_, grid_.fixedCentres());
}

// At rest the non-orthogonal correction vanishes, as it acts on the gradient less the hydrostatic
// jump.
void PressureCorrection::balance(const Buoyancy& buoyancy) {
  const auto open = scratch_.array(grid_.sizes.faces), flux = scratch_.array(grid_.sizes.faces);
  const auto known = scratch_.block<1>(grid_.sizes.faces);
  fillFromHost(*open, [](Index /*face*/) { return 1.0; });
  setToZero(*flux);
  buoyancy.addTo({}, *known);
  fv::assemble(grid_, equation_, state_.p,
               fv::div(*flux) - fv::laplacian<1>(grid_, {0, *open}, *known));
  anchorPockets(state_.p.values, true);
  solver_->refresh();
  solver_->solve(equation_.source, state_.p.values, {1e-13});
  state_.p.updateBoundary();
  setLevel();
  resetSolver();
}

void PressureCorrection::correct(const FaceTerms& terms, bool finalOuter, FieldReport<1>& report) {
  response_->begin();
  const double relaxation = settings_.relaxationP.at(finalOuter);
  const bool relaxed = relaxation > 0 && relaxation < 1;
  const auto anchor = scratch_.block<1>(relaxed ? grid_.sizes.values : 0);
  copyOnDevice(state_.p.values, *anchor);
  // A projection has nothing to repeat within a corrector, so it repeats those whole.
  const int solves = settings_.correctors * (settings_.nonOrthogonalCorrectors + 1);
  const int count = settings_.projects() ? solves : settings_.correctors;
  for (int i = 1; i <= count && !report.diverged; ++i)
    correctOnce(terms, {i == 1, i == count, solves / count, *anchor, relaxation}, report);
  if (sources_.correct(state_.p)) form_->update();
  form_->prepareForPredictor();
  sources_.settle(true);
}

//   split             U* from the momentum equation
//   predict the flux  phi* from U*
//   solve             div(rAU_f grad p) = div(phi*)
//   correct the flux  phi = phi* - rAU_f S . grad p
//   correct U         U = U* - response grad p
void PressureCorrection::correctOnce(const FaceTerms& terms, const Corrector& corrector,
                                     FieldReport<1>& report) {
  const Field<1>& p = state_.p;
  const auto rAUf = scratch_.array(grid_.sizes.faces);
  response_->split(corrector.first && settings_.momentumPredictor);
  p.follow(state_.phi, state_.U);
  if (settings_.isSteady() && settings_.projects()) relaxTotalPressure(state_);

  for (int pass = 0; pass < corrector.passes; ++pass) {
    const bool first = pass == 0, last = pass + 1 == corrector.passes;
    const ExplicitSlope slope = form_->explicitSlope();
    if (first) {
      response_->predictFlux(terms, *slope, *rAUf);
      constrainFlux(terms, *rAUf);
    }
    const Block<1> lagged = response_->laggedSlope(*slope, *rAUf);
    report.add(solve(*rAUf, lagged, first && (corrector.first || p.conditions.dependOnFlow()),
                     last && corrector.last && !settings_.isSteady()));
    if (report.diverged) return;
    if (last) {
      correctFlux(grid_, state_.phi, p.values, *rAUf, lagged);
      makeRelativeToMesh(grid_, state_.phi);
      relaxTowards(corrector.anchor, corrector.relaxation, p.values);
      response_->correctPressure();
    }
    if (!response_->takesGradient()) form_->takeGradient();
    if (last) form_->takeForce(*slope);
  }
  state_.U.follow(state_.phi, state_.U);
  response_->correctVelocity(corrector.last);
}

void PressureCorrection::constrainFlux(const FaceTerms& terms, const Array<double>& rAUf) const {
  spindrift::constrainFlux(grid_, state_, rAUf,
                           terms.knownDamping.size() > 0 ? terms.skew : Array<double>());
  frames_.makeRelative(state_.phi);
  if (closed_) closed_->balanceFlux(state_, rAUf, form_->isBuoyant() && !settings_.projects());
}

SolveReport<1> PressureCorrection::solve(const Array<double>& rAUf, const Block<1>& lagged,
                                         bool newMatrix, bool final) {
  const Field<1>& p = state_.p;
  // In this order the diagonal is positive, as CG expects.
  const auto continuity = fv::div(state_.phi) - fv::laplacian<1>(grid_, {0, rAUf}, lagged);
  newMatrix ? fv::assemble(grid_, equation_, p, continuity)
            : fv::assemble<fv::Parts::SourceOnly>(grid_, equation_, p, continuity);
  anchorPockets(p.values, newMatrix);
  if (newMatrix) {
    const ProfileRegion region("flow::pressureSetup");
    solver_->refresh();
  }
  response_->beforeSolve(equation_);
  const ProfileRegion region("flow::pressureSolve");
  const SolveReport<1> report =
      solver_->solve(equation_.source, p.values, settings_.linearP.at(final));
  p.updateBoundary();
  if (report.outcome != SolveOutcome::Diverged)
    circuits_.settle(
        {rAUf, lagged, *solver_, settings_.linearP.at(!settings_.isSteady()), newMatrix});
  return report;
}

}  // namespace spindrift

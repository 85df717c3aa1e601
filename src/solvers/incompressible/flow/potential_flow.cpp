#include "solvers/incompressible/flow/potential_flow.hpp"

#include "fv/operators/explicit.hpp"
#include "fv/operators/normal_correction.hpp"
#include "linalg/system/solver.hpp"
#include "solvers/incompressible/flow/coupling.hpp"

namespace spindrift {
namespace {

Field<1> potentialOf(const Grid& grid, const Field<1>& p) {
  const std::vector<ConditionType> types = toHost(p.conditions.view().type);
  const std::vector<Index> patchOfFace = grid.origin.patchOfBoundaryFace();
  std::vector<Condition> byPatch(grid.origin.patches.size());
  for (std::size_t b = 0; b < types.size(); ++b) {
    if (fixesPressure(types[b])) byPatch[patchOfFace[b]].type = ConditionType::FixedValue;
  }
  return {"potential", grid, byPatch, 0};
}

}  // namespace

FieldReport<1> solvePotentialFlow(const Grid& grid, const FlowSettings& settings,
                                  const FlowState& state, const std::optional<ClosedDomain>& closed,
                                  ScratchPool& scratch) {
  const Field<1> potential = potentialOf(grid, state.p);
  const auto lease = scratch.array(grid.sizes.faces);
  const Array<double> open = *lease;
  fillFromHost(open, [](Index /*face*/) { return 1.0; });
  constrainFlux(grid, state, open);
  if (closed) closed->balanceFlux(state, open);

  const fv::Equation<1> equation("flow::potential", grid, closed.has_value());
  // As a start it has settings of its own.
  const bool isResult = settings.algorithm == Algorithm::Potential;
  const auto solver = makeSolver(isResult ? settings.linearP : LinearSettings{}, equation.matrix,
                                 scratch, grid.origin.cellCentres);
  const int passes = isResult                 ? settings.nonOrthogonalCorrectors + 1
                     : grid.needsCorrection() ? 10
                                              : 1;
  const Tolerance& given = settings.linearP.tolerance;
  // Pressure solves that gain only a digit or two leave far more imbalance than a rough start does.
  const bool isRough =
      settings.isSteady() && settings.isAccurate() && !settings.frozen && given.relative >= 0.01;
  const double absolute = isRough ? 1e-4 : std::min(1e-7, given.absolute);
  FieldReport<1> report;
  for (int pass = 1; pass <= passes; ++pass) {
    const fv::NormalCorrection correction(grid, settings.schemes, potential.values, scratch);
    fv::assemble(grid, equation, potential,
                 fv::div(state.phi) - fv::laplacian<1>(grid, {0, open}, *correction));
    if (pass == 1) solver->refresh();
    const Tolerance ofStart{absolute, pass < passes ? given.relative : 0};
    report.add(solver->solve(equation.source, potential.values, isResult ? given : ofStart));
    potential.updateBoundary();
    if (pass == passes) correctFlux(grid, state.phi, potential.values, open, *correction);
  }
  fv::reconstruct(grid, state.phi, state.U.values);
  state.U.updateBoundary();
  return report;
}

}  // namespace spindrift

#include "linalg/krylov/refinement.hpp"

#include <deque>

#include "linalg/system/residual.hpp"

namespace spindrift {
namespace {

// How far one run in single precision may take the residual. The true one seldom follows further.
constexpr double singleReach = 1e-4;

// A shorter run that the limit on iterations has ended is no sign of a stall.
constexpr int fairRun = 20;

template <int C>
class Refinement final : public LinearSolver<C> {
 public:
  Refinement(const Matrix<C>& matrix, const std::function<void(ComponentSolver&)>& equip,
             ScratchPool& scratch)
      : pattern_(matrix.pattern()), scratch_(scratch), residual_(matrix) {
    for (int c = 0; c < C; ++c) equip(solvers_.emplace_back(matrix, c));
  }

  void refresh() override {
    for (const ComponentSolver& solver : solvers_) solver.refresh();
  }

  SolveReport<C> solve(const Block<C>& b, const Block<C>& x, const Tolerance& tolerance) override {
    const auto r = scratch_.block<C>(pattern_.vectorSize());
    if (!tolerance.isMeasured && typicalNorm_ > 0) {
      findResidual(residual_.ofRows(b, x, false), *r);
      for (int c = 0; c < C; ++c) {
        solvers_[c].inDouble->improve(component(x, c), component(*r, c), typicalNorm_,
                                      {0, HUGE_VAL, tolerance.maxIterations, false});
      }
      return {};
    }

    Convergence<C> convergence(residual_.compute(b, x, *r), tolerance);
    typicalNorm_ = convergence.norm();
    if (convergence.done()) return convergence.report();

    Projection* const projection =
        solvers_[0].preconditioner->isDirect() ? nullptr : solvers_[0].projection.get();
    const auto before = scratch_.array(projection != nullptr ? pattern_.paddedRows() : 0);
    copyOnDevice(component(x), *before);
    if (projection != nullptr && projection->improve(component(x), component(*r))) {
      convergence.record(residual_.compute(b, x, *r).norm, {});
    }
    while (!convergence.done()) correct(b, x, *r, convergence);
    if (projection != nullptr) projection->learn(*before, component(x));

    const SolveReport<C> report = convergence.report();
    for (int c = 0; c < C; ++c) {
      solvers_[c].preconditioner->review({{report.initialResidual[c]},
                                          {report.finalResidual[c]},
                                          {report.iterations[c]},
                                          report.outcome});
    }
    return report;
  }

  void correct(const Block<C>& b, const Block<C>& x, const Block<C>& r,
               Convergence<C>& convergence) {
    Vec<double, C> before{}, claimed{};
    Vec<int, C> iterations{};
    bool trusted = true;
    for (int c = 0; c < C; ++c) {
      if (!convergence.active(c)) continue;
      const ComponentSolver& solver = solvers_[c];
      const Goal goal{convergence.targetNorm(c), convergence.hopelessNorm(c),
                      convergence.iterationsLeft(c)};
      before[c] = convergence.norm(c);
      const Reached reached =
          solver.inSingle
              ? correctInSingle(solver, component(x, c), component(r, c), before[c], goal)
              : solver.inDouble->improve(component(x, c), component(r, c), before[c], goal);
      claimed[c] = reached.norm;
      iterations[c] = reached.iterations;
      trusted =
          trusted && reached.norm <= goal.norm &&
          reached.norm + residual_.rounding(c, reached.sizeOfX, reached.iterations) <= goal.norm;
    }
    const Vec<double, C> norm = trusted ? claimed : residual_.compute(b, x, r).norm;
    convergence.record(norm, iterations);
    for (int c = 0; c < C; ++c) {
      if (solvers_[c].inSingle) {
        const bool cutShort =
            iterations[c] < fairRun && iterations[c] + 1 >= convergence.iterationsLeft(c);
        if (convergence.active(c) && !cutShort && norm[c] > 0.5 * before[c])
          solvers_[c].inSingle.reset();
      } else if (claimed[c] <= convergence.targetNorm(c)) {
        convergence.giveUpIfStalled(c, before[c], residual_.noise(c));
      }
    }
  }

  // The residual is scaled to a mean of 1. A run that ends further from the goal is not taken.
  Reached correctInSingle(const ComponentSolver& solver, const Array<double>& x,
                          const Array<double>& r, double norm, const Goal& goal) const {
    const auto rows = static_cast<double>(pattern_.globalRows());
    const auto source = scratch_.array<float>(pattern_.vectorSize());
    const auto lease = scratch_.array<float>(pattern_.paddedRows());
    const Array<float> change = *lease;
    convertScaled(r, rows / norm, Array<float>((*source).data(), pattern_.paddedRows()));
    setToZero(change);
    // A little past the goal, so that rounding seldom calls for another run.
    const double reduction = std::max(0.9 * goal.norm / norm, singleReach);
    const Reached reached = solver.inSingle->improve(
        change, *source, rows, {reduction * rows, 1e6 * rows, (goal.iterations + 1) / 2});
    if (!(reached.norm < rows)) return {norm, reached.iterations, HUGE_VAL};

    const double scale =
        static_cast<SinglePreconditioner&>(*solver.preconditioner).single().scale * norm / rows;
    forEachPack(
        "linalg::refine", pattern_.paddedRows(), SPINDRIFT_KERNEL(Rows at) {
          store(x, at, load(x, at) + scale * convert<double, doubleLanes>(load(change, at)));
        });
    return {reached.norm * norm / rows, reached.iterations, HUGE_VAL};
  }

 private:
  const Pattern& pattern_;
  ScratchPool& scratch_;
  Residual<C> residual_;
  std::deque<ComponentSolver> solvers_;
  // It keeps a solve that is not measured in the range of single precision.
  double typicalNorm_ = 0;
};

}  // namespace

void ComponentSolver::refresh() const {
  preconditioner->refresh();
  if (!transpose) return;
  transpose->refresh();
  transposedPreconditioner->refresh();
}

template <int C>
std::unique_ptr<LinearSolver<C>> makeRefinement(const Matrix<C>& matrix,
                                                const std::function<void(ComponentSolver&)>& equip,
                                                ScratchPool& scratch) {
  return std::make_unique<Refinement<C>>(matrix, equip, scratch);
}

template std::unique_ptr<LinearSolver<1>> makeRefinement(
    const Matrix<1>&, const std::function<void(ComponentSolver&)>&, ScratchPool&);
template std::unique_ptr<LinearSolver<3>> makeRefinement(
    const Matrix<3>&, const std::function<void(ComponentSolver&)>&, ScratchPool&);

}  // namespace spindrift

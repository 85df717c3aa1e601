// Flexible conjugate gradients (Notay 2000), arranged so that all dot products share one pass.
// With z = M r, w = A z and q = A p, an iteration is
//   beta = -z.q / p.q    p = z + beta p    q = w + beta q    p.q = z.w + beta z.q
//   alpha = z.r / p.q    x += alpha p      r -= alpha q
// The other descents have beta = 0, and the plain one alpha = 1.
//
// Across ranks an iteration has one reduction. The new residual's 1-norm rides on the next one. In
// the meantime it is forecast from the 2-norm, which follows from dot products of r, w and q. Only
// a forecast near the target is checked at once, so no solve ends on a guess.

#include <cmath>

#include "linalg/krylov/iteration_queue.hpp"
#include "linalg/krylov/krylov.hpp"

namespace spindrift {
namespace {
namespace cg {

enum Total {
  NormOfR,
  XDotX,
  SumOfR,
  ZDotR,
  ZDotW,
  ZDotQ,
  RDotR,
  RDotW,
  RDotQ,
  WDotW,
  WDotQ,
  QDotQ,
  SumCount,
  PDotQ = SumCount,
  PreviousPDotQ,
  Moves,  // 0 once the goal is reached.
  Drift,  // The mean that rounding has left in a singular system's residual.
  Iterations,
  TotalCount
};

// A forecast may be this many times the true norm without costing an iteration.
constexpr double forecastMargin = 1.3;

template <class T>
struct Vectors {
  Array<T> x, r, z, w, p, q;
};

struct Step {
  double alpha;
  double beta;
  double pq;

  /// `previousPq` is 0 in the first iteration.
  SPINDRIFT_INLINE static Step from(const double* totals, double previousPq, Descent descent) {
    const double beta = descent == Descent::Conjugate ? -ratioOrZero(totals[ZDotQ], previousPq) : 0;
    const double pq = totals[ZDotW] + beta * totals[ZDotQ];
    return {descent == Descent::Plain ? 1 : ratioOrZero(totals[ZDotR], pq), beta, pq};
  }
};

// |r - alpha (w + beta q)| / |r|, in the 2-norm.
double forecastReduction(const double* totals, const Step& step) {
  const double rq = totals[RDotW] + step.beta * totals[RDotQ];
  const double qq = totals[WDotW] + step.beta * (2 * totals[WDotQ] + step.beta * totals[QDotQ]);
  return std::sqrt(std::abs(1 - step.alpha * ratioOrZero(2 * rq - step.alpha * qq, totals[RDotR])));
}

// Keeps what the next step needs of the last one's totals, which it will overwrite. `perRow` is 0
// unless the matrix is singular.
struct Review {
  double* totals;
  bool first;
  Goal goal;
  double perRow;

  SPINDRIFT_INLINE void operator()(Index /*only*/) const {
    const bool moves = first || !goal.endsAt(totals[NormOfR]);
    totals[Moves] = moves ? 1 : 0;
    totals[PreviousPDotQ] = first ? 0 : totals[PDotQ];
    totals[Drift] = moves && !first ? perRow * totals[SumOfR] : 0;
    totals[Iterations] = (first ? 0 : totals[Iterations]) + totals[Moves];
  }
};

// Sets the totals from ZDotR up to and including `Last`. The first row makes the review on the way.
template <Total Last, class T>
void multiplyAndDot(const Operator<T>& op, const Vectors<T>& v, const Review& review,
                    const Totals<TotalCount>& totals) {
  constexpr int count = Last + 1 - ZDotR;
  const bool first = review.first;
  using Number = Pack<T, lanesOf<T>>;
  const auto A = op.view();
  noteFootprint("linalg::cg::product", A, v.z, v.w, v.r, first ? Array<T>() : v.q);
  totals.reduceOnRank<count, 0, lanesOf<T>, T>(
      "linalg::cg::product", ZDotR, op.matrix.pattern().paddedRows(),
      SPINDRIFT_KERNEL(Lanes<lanesOf<T>> rows, Vec<Number, count> & out) {
        if (rows.first == 0) review(0);
        const Number w = A.product(rows, v.z), z = load(v.z, rows), r = load(v.r, rows);
        store(v.w, rows, w);
        const Number q = first ? Number{} : load(v.q, rows);
        const Number dots[] = {z * r, z * w, z * q, r * r, r * w, r * q, w * w, w * q, q * q};
        for (int i = 0; i < count; ++i) out[i] = dots[i];
      });
}

// Past the goal every coefficient is zero.
template <class T>
void stepAlongDirection(const Pattern& pattern, const Vectors<T>& v, Descent descent, bool first,
                        const Totals<TotalCount>& totals) {
  using Number = Pack<T, lanesOf<T>>;
  double* const known = totals.onDevice().data();
  const Index rowCount = pattern.rows();
  noteFootprint("linalg::cg::update", v.z, v.w, v.p, v.q, v.x, v.x, v.r, v.r,
                first ? Array<T>() : v.p, first ? Array<T>() : v.q);
  totals.reduceOnRank<3, 0, lanesOf<T>, T>(
      "linalg::cg::update", NormOfR, pattern.paddedRows(),
      SPINDRIFT_KERNEL(Lanes<lanesOf<T>> rows, Vec<Number, 3> & out) {
        const Step step =
            known[Moves] > 0 ? Step::from(known, known[PreviousPDotQ], descent) : Step{};
        if (rows.first == 0) known[PDotQ] = step.pq;
        const auto alpha = static_cast<T>(step.alpha), beta = static_cast<T>(step.beta);
        Number p = load(v.z, rows), q = load(v.w, rows);
        if (!first) {
          p += beta * load(v.p, rows);
          q += beta * load(v.q, rows);
        }
        const Number x = load(v.x, rows) + alpha * p;
        const Number r = load(v.r, rows) - alpha * q -
                         static_cast<T>(known[Drift]) * onesBelow<T>(rows, rowCount);
        store(v.p, rows, p);
        store(v.q, rows, q);
        store(v.x, rows, x);
        store(v.r, rows, r);
        out = {magnitude(r), x * x, r};
      });
}

template <class T>
class Method final : public Krylov<T> {
 public:
  Method(Descent descent, const Operator<T>& A, ScratchPool& scratch)
      : descent_(descent),
        matrix_(A),
        pattern_(A.matrix.pattern()),
        perRow_(1 / static_cast<double>(pattern_.globalRows())),
        scratch_(scratch),
        totals_("linalg::cgTotals", pattern_.communicator()) {}

  Reached improve(const Array<T>& x, const Array<T>& r, double norm, const Goal& goal) override {
    const auto lend = [&] { return scratch_.array<T>(pattern_.vectorSize()); };
    const auto z = lend(), w = lend(), p = lend(), q = lend();
    const Vectors<T> vectors{x, r, *z, *w, *p, *q};
    return pattern_.communicator().alone() ? runAlone(vectors, norm, goal)
                                           : runAcrossRanks(vectors, norm, goal);
  }

 private:
  Reached runAlone(const Vectors<T>& v, double norm, const Goal& goal) {
    const auto iterate = [&](bool first) {
      matrix_.precondition(v.r, v.z, norm * perRow_);
      multiplyAndDot<ZDotQ>(matrix_, v, reviewOf(first, goal), totals_);
      stepAlongDirection(pattern_, v, descent_, first, totals_);
    };
    if (!goal.isMeasured) {
      for (int i = 0; i < goal.iterations; ++i) iterate(i == 0);
      return {};
    }
    const auto totals = queue_.run(totals_, norm / goal.norm, goal.iterations, iterate,
                                   [&](const double* at) { return goal.excessAt(at[NormOfR]); });
    return {totals[NormOfR], static_cast<int>(totals[Iterations]), sizeOf(totals[XDotX])};
  }

  Reached runAcrossRanks(const Vectors<T>& v, double norm, const Goal& goal) {
    Step taken{};
    for (int iteration = 1;; ++iteration) {
      const bool first = iteration == 1, last = iteration == goal.iterations;
      matrix_.precondition(v.r, v.z, norm * perRow_);
      const Review review = reviewOf(first, {0, HUGE_VAL, 0});
      multiplyAndDot<QDotQ>(matrix_, v, review, totals_);
      const auto totals = totals_.template combine<SumCount>(0);
      forEach("linalg::cg::review", 1, review);  // Again, with the totals of all ranks.
      stepAlongDirection(pattern_, v, descent_, first, totals_);
      taken = Step::from(totals.components, taken.pq, descent_);

      const double forecast =
          (first ? norm : totals[NormOfR]) * forecastReduction(totals.components, taken);
      if (!last && !goal.endsAt(forecast / forecastMargin) && !goal.endsAt(forecast)) continue;
      auto sums = totals_.read();
      pattern_.communicator().combine(sums.components, XDotX + 1);
      if (last || goal.endsAt(sums[NormOfR]))
        return {sums[NormOfR], iteration, sizeOf(sums[XDotX])};
    }
  }

  // The other descents also serve unsymmetric matrices, on which x may grow and shrink again.
  double sizeOf(double xDotX) const {
    return descent_ == Descent::Conjugate ? std::sqrt(xDotX) : HUGE_VAL;
  }

  Review reviewOf(bool first, const Goal& goal) const {
    return {totals_.onDevice().data(), first, goal, matrix_.matrix.singular() ? perRow_ : 0};
  }

  Descent descent_;
  Operator<T> matrix_;
  const Pattern& pattern_;
  double perRow_;
  ScratchPool& scratch_;
  Totals<TotalCount> totals_;
  IterationQueue<TotalCount> queue_;
};

}  // namespace cg
}  // namespace

template <class T>
std::unique_ptr<Krylov<T>> makeDescent(Descent descent, const Operator<T>& A,
                                       ScratchPool& scratch) {
  return std::make_unique<cg::Method<T>>(descent, A, scratch);
}

template std::unique_ptr<Krylov<float>> makeDescent(Descent, const Operator<float>&, ScratchPool&);
template std::unique_ptr<Krylov<double>> makeDescent(Descent, const Operator<double>&,
                                                     ScratchPool&);

}  // namespace spindrift

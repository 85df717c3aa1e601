// Flexible conjugate gradients (Notay 2000), arranged so that all dot products share one pass.
// With z = M r, w = A z and q = A p, an iteration is
//   beta = -z.q / p.q    p = z + beta p    q = w + beta q    p.q = z.w + beta z.q
//   alpha = z.r / p.q    x += alpha p      r -= alpha q
//
// Across ranks an iteration has one reduction. The new residual's 1-norm rides on the next one. In
// the meantime it is forecast from the 2-norm, which follows from dot products of r, w and q. Only
// a forecast near the target is checked at once, so no solve ends on a guess.

#include <cmath>
#include <utility>

#include "linalg/methods.hpp"
#include "linalg/residual.hpp"

namespace spindrift {
namespace {

enum CgTotal {
  NormOfR,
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
  CgTotalCount
};

// A forecast may be this many times the true norm without costing an iteration.
constexpr double forecastMargin = 1.3;

struct CgVectors {
  Block<1> x, r, z, w, p, q;
};

struct CgStep {
  double alpha;
  double beta;
  double pq;

  /// `previousPq` is 0 in the first iteration.
  SPINDRIFT_INLINE static CgStep from(const double* totals, double previousPq) {
    const double beta = -ratioOrZero(totals[ZDotQ], previousPq);
    const double pq = totals[ZDotW] + beta * totals[ZDotQ];
    return {ratioOrZero(totals[ZDotR], pq), beta, pq};
  }
};

// |r - alpha (w + beta q)| / |r|, in the 2-norm.
double forecastReduction(const double* totals, const CgStep& step) {
  const double rq = totals[RDotW] + step.beta * totals[RDotQ];
  const double qq = totals[WDotW] + step.beta * (2 * totals[WDotQ] + step.beta * totals[QDotQ]);
  return std::sqrt(std::abs(1 - step.alpha * ratioOrZero(2 * rq - step.alpha * qq, totals[RDotR])));
}

// Sets the totals from ZDotR up to and including `Last`.
template <CgTotal Last>
void multiplyAndDot(const Matrix<1>& matrix, const CgVectors& v, bool first,
                    const Totals<CgTotalCount>& totals) {
  constexpr int count = Last + 1 - ZDotR;
  const MatrixView<1> A = matrix.view();
  totals.reduceOnRank<count>(
      "linalg::cg::product", ZDotR, matrix.pattern().paddedRows(),
      SPINDRIFT_KERNEL(Rows rows, Vec<Real, count> & out) {
        const auto product = A.product(rows, v.z);
        store(v.w, rows, product);
        const Real z = load(v.z, rows)[0], r = load(v.r, rows)[0], w = product[0];
        const Real q = first ? Real{} : load(v.q, rows)[0];
        const Real dots[] = {z * r, z * w, z * q, r * r, r * w, r * q, w * w, w * q, q * q};
        for (int i = 0; i < count; ++i) out[i] = dots[i];
      });
}

// `drift` is the mean that rounding has left in a singular system's residual.
void stepAlongDirection(const Pattern& pattern, const CgVectors& v, double previousPq, double drift,
                        const Totals<CgTotalCount>& totals) {
  const Array<double> dots = totals.onDevice();
  const Index rowCount = pattern.rows();
  totals.reduceOnRank<2>(
      "linalg::cg::update", NormOfR, pattern.paddedRows(),
      SPINDRIFT_KERNEL(Rows rows, Vec<Real, 2> & out) {
        const CgStep step = CgStep::from(dots.data(), previousPq);
        auto p = load(v.z, rows);
        auto q = load(v.w, rows);
        if (previousPq != 0) {
          p += step.beta * load(v.p, rows);
          q += step.beta * load(v.q, rows);
        }
        auto r = load(v.r, rows) - step.alpha * q;
        r[0] -= drift * below(rows, rowCount);
        store(v.p, rows, p);
        store(v.q, rows, q);
        store(v.x, rows, load(v.x, rows) + step.alpha * p);
        store(v.r, rows, r);
        out = {magnitude(r[0]), r[0]};
      });
}

class Cg final : public LinearSolver<1> {
 public:
  Cg(const Matrix<1>& matrix, std::unique_ptr<Preconditioner> preconditioner, ScratchPool& scratch)
      : matrix_(matrix),
        preconditioner_(std::move(preconditioner)),
        scratch_(scratch),
        residual_(matrix),
        totals_("linalg::cgTotals", matrix.pattern().communicator()) {}

  void refresh() override { preconditioner_->refresh(); }

  SolveReport<1> solve(const Block<1>& b, const Block<1>& x, const Tolerance& tolerance) override {
    const Pattern& pattern = matrix_.pattern();
    const auto lend = [&] { return scratch_.block<1>(pattern.vectorSize()); };
    const auto r = lend(), z = lend(), w = lend(), p = lend(), q = lend();
    const CgVectors vectors{x, *r, *z, *w, *p, *q};
    const auto rows = static_cast<double>(pattern.globalRows());

    Convergence<1> convergence(residual_.compute(b, x, *r), tolerance);
    pq_ = drift_ = 0;
    for (bool first = true; !convergence.done(); first = false) {
      preconditioner_->apply(component(*r), component(*z), convergence.norm() / rows);
      convergence.record({pattern.communicator().alone()
                              ? iterateAlone(vectors)
                              : iterateAcrossRanks(vectors, convergence, first)});
    }
    preconditioner_->review(convergence.report());
    return convergence.report();
  }

 private:
  // Both return the new residual's norm.
  double iterateAlone(const CgVectors& vectors) {
    multiplyAndDot<ZDotQ>(matrix_, vectors, pq_ == 0, totals_);
    stepAlongDirection(matrix_.pattern(), vectors, pq_, drift_, totals_);
    const auto totals = totals_.read();
    pq_ = CgStep::from(totals.components, pq_).pq;
    noteDrift(totals[SumOfR]);
    return totals[NormOfR];
  }

  double iterateAcrossRanks(const CgVectors& vectors, const Convergence<1>& convergence,
                            bool first) {
    multiplyAndDot<QDotQ>(matrix_, vectors, pq_ == 0, totals_);
    const auto totals = totals_.combine<CgTotalCount>(0);
    if (!first) noteDrift(totals[SumOfR]);
    stepAlongDirection(matrix_.pattern(), vectors, pq_, drift_, totals_);
    const CgStep step = CgStep::from(totals.components, pq_);
    pq_ = step.pq;

    const double forecast =
        (first ? convergence.norm() : totals[NormOfR]) * forecastReduction(totals.components, step);
    if (!convergence.wouldEndAt({forecast / forecastMargin}) &&
        !convergence.wouldEndAt({forecast})) {
      return forecast;
    }
    return matrix_.pattern().communicator().sum(totals_.read()[NormOfR]);
  }

  void noteDrift(double sumOfR) {
    if (matrix_.singular()) drift_ = sumOfR / static_cast<double>(matrix_.pattern().globalRows());
  }

  const Matrix<1>& matrix_;
  std::unique_ptr<Preconditioner> preconditioner_;
  ScratchPool& scratch_;
  Residual<1> residual_;
  Totals<CgTotalCount> totals_;
  double pq_ = 0;
  double drift_ = 0;
};

}  // namespace

std::unique_ptr<LinearSolver<1>> makeCg(const Matrix<1>& matrix,
                                        std::unique_ptr<Preconditioner> preconditioner,
                                        ScratchPool& scratch) {
  return std::make_unique<Cg>(matrix, std::move(preconditioner), scratch);
}

}  // namespace spindrift

// Flexible conjugate gradients (Notay 2000), arranged so that all dot products share one pass.
// With z = M r, w = A z and q = A p, an iteration is
//   beta = -z.q / p.q    p = z + beta p    q = w + beta q    p.q = z.w + beta z.q
//   alpha = z.r / p.q    x += alpha p      r -= alpha q

#include <utility>

#include "linalg/methods.hpp"
#include "linalg/residual.hpp"

namespace spindrift {
namespace {

enum CgTotal { ZDotR, ZDotW, ZDotQ, NormOfR, SumOfR, CgTotalCount };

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

void multiplyAndDot(const Matrix<1>& matrix, const CgVectors& v, bool first,
                    const Totals<CgTotalCount>& totals) {
  const MatrixView<1> A = matrix.view();
  matrix.pattern().halo().exchange(v.z);
  totals.reduce<3>(
      "linalg::cg::product", ZDotR, matrix.pattern().paddedRows(),
      SPINDRIFT_KERNEL(Rows rows, Vec<Real, 3> & out) {
        const auto z = load(v.z, rows);
        const auto w = A.product(rows, v.z);
        store(v.w, rows, w);
        out = {dot(z, load(v.r, rows)), dot(z, w), first ? Real{} : dot(z, load(v.q, rows))};
      });
}

// `drift` is the mean that rounding has left in a singular system's residual.
void stepAlongDirection(const Pattern& pattern, const CgVectors& v, double previousPq, double drift,
                        const Totals<CgTotalCount>& totals) {
  const Array<double> dots = totals.onDevice();
  const Index rowCount = pattern.rows();
  totals.reduce<2>(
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
    double pq = 0;
    double drift = 0;
    while (!convergence.done()) {
      preconditioner_->apply(component(*r), component(*z), convergence.norm() / rows);
      multiplyAndDot(matrix_, vectors, pq == 0, totals_);
      stepAlongDirection(pattern, vectors, pq, drift, totals_);

      const auto totals = totals_.read();
      pq = CgStep::from(totals.components, pq).pq;
      drift = matrix_.singular() ? totals[SumOfR] / rows : 0;
      convergence.record({totals[NormOfR]});
    }
    preconditioner_->review(convergence.report());
    return convergence.report();
  }

 private:
  const Matrix<1>& matrix_;
  std::unique_ptr<Preconditioner> preconditioner_;
  ScratchPool& scratch_;
  Residual<1> residual_;
  Totals<CgTotalCount> totals_;
};

}  // namespace

std::unique_ptr<LinearSolver<1>> makeCg(const Matrix<1>& matrix,
                                        std::unique_ptr<Preconditioner> preconditioner,
                                        ScratchPool& scratch) {
  return std::make_unique<Cg>(matrix, std::move(preconditioner), scratch);
}

}  // namespace spindrift

// BiCGStab (van der Vorst 1992) on B = D^-1 A, with D the diagonal. The components share each pass
// over the matrix but have their own coefficients, unless ghosts that turn couple them. With r0 the
// first residual, an iteration is
//   v = B p    alpha = rho / r0.v    s = r - alpha v
//   t = B s    omega = t.s / t.t     x += alpha p + omega s    r = s - omega t
//   rho' = r0.s - omega r0.t         p = r + (rho' / rho) (alpha / omega) (p - omega v)

#include "linalg/methods.hpp"
#include "linalg/residual.hpp"

namespace spindrift {
namespace {

// Each total has C components.
enum BiCgTotal { R0DotV, TDotS, TDotT, R0DotS, R0DotT, TrueNorm, BiCgTotalCount };

template <int C>
using BiCgTotals = Totals<BiCgTotalCount * C>;

template <int C>
struct BiCgVectors {
  Block<C> x, r, r0, p, v, t;  // s overwrites r
};

/// A component whose rho is 0 stands still.
template <int C>
struct BiCgStep {
  Vec<double, C> alpha, omega, nextRho, beta;

  SPINDRIFT_INLINE static BiCgStep from(const double* totals, const Vec<double, C>& rho,
                                        bool coupled) {
    Vec<double, C> dots[TrueNorm];
    for (int i = 0; i < TrueNorm; ++i, totals += C) dots[i] = pooled<C>(totals, coupled);
    BiCgStep step{};
    for (int c = 0; c < C; ++c) {
      if (rho[c] == 0) continue;
      step.alpha[c] = ratioOrZero(rho[c], dots[R0DotV][c]);
      step.omega[c] = ratioOrZero(dots[TDotS][c], dots[TDotT][c]);
      step.nextRho[c] = dots[R0DotS][c] - step.omega[c] * dots[R0DotT][c];
      step.beta[c] = ratioOrZero(step.nextRho[c], dots[R0DotV][c] * step.omega[c]);
    }
    return step;
  }
};

template <int C>
SPINDRIFT_INLINE Vec<Real, C> overDiagonal(const MatrixView<C>& A, Rows rows, Vec<Real, C> value) {
  const auto diagonal = load(A.diagonal, rows);
  for (int c = 0; c < C; ++c) value[c] /= diagonal[c];
  return value;
}

template <int C>
class BiCgStab final : public LinearSolver<C> {
 public:
  BiCgStab(const Matrix<C>& matrix, ScratchPool& scratch)
      : matrix_(matrix),
        scratch_(scratch),
        residual_(matrix),
        totals_("linalg::bicgstabTotals", matrix.pattern().communicator()) {}

  SolveReport<C> solve(const Block<C>& b, const Block<C>& x, const Tolerance& tolerance) override {
    const auto lend = [&] { return scratch_.block<C>(matrix_.pattern().vectorSize()); };
    const auto r = lend(), r0 = lend(), p = lend(), v = lend(), t = lend();
    const BiCgVectors<C> vectors{x, *r, *r0, *p, *v, *t};

    Convergence<C> convergence(residual_.compute(b, x, *r), tolerance);
    while (!convergence.done()) {
      iterateUntilBreakdown(vectors, convergence);
      if (!convergence.done()) residual_.compute(b, x, *r);
    }
    return convergence.report();
  }

  // The method breaks down when r turns orthogonal to r0. Starting again from there cures it.
  void iterateUntilBreakdown(const BiCgVectors<C>& vectors, Convergence<C>& convergence) {
    Vec<double, C> rho = start(vectors);
    Vec<double, C> breakdown{};
    for (int c = 0; c < C; ++c) breakdown[c] = 1e-13 * ratioOrZero(rho[c], convergence.norm(c));

    for (bool sound = true; sound && !convergence.done();) {
      for (int c = 0; c < C; ++c) rho[c] = convergence.active(c) ? rho[c] : 0;
      firstHalf(vectors, rho);
      secondHalf(vectors, rho);

      const auto totals = totals_.read();
      rho = BiCgStep<C>::from(totals.components, rho, isCoupled()).nextRho;
      Vec<double, C> norm{};
      std::copy_n(&totals[TrueNorm * C], C, norm.components);
      convergence.record(norm);
      for (int c = 0; c < C; ++c) {
        if (convergence.active(c) && std::abs(rho[c]) <= breakdown[c] * convergence.norm(c))
          sound = false;
      }
    }
  }

  Vec<double, C> start(const BiCgVectors<C>& vectors) const {
    const MatrixView<C> A = matrix_.view();
    const Block<C> r = vectors.r, r0 = vectors.r0, p = vectors.p;
    totals_.template reduce<C>(
        "linalg::bicgstab::start", 0, rowCount(), SPINDRIFT_KERNEL(Rows rows, Vec<Real, C> & out) {
          const auto first = overDiagonal(A, rows, load(r, rows));
          store(r, rows, first);
          store(r0, rows, first);
          store(p, rows, first);
          out = scaled(first, first);
        });
    return pooled<C>(totals_.read().components, isCoupled());
  }

  void firstHalf(const BiCgVectors<C>& vectors, const Vec<double, C>& rho) const {
    const MatrixView<C> A = matrix_.view();
    const Block<C> r = vectors.r, r0 = vectors.r0, p = vectors.p, v = vectors.v;
    const Array<double> dots = totals_.onDevice();
    const bool coupled = isCoupled();
    matrix_.pattern().halo().exchange(p);
    totals_.template reduce<C>(
        "linalg::bicgstab::firstProduct", R0DotV * C, rowCount(),
        SPINDRIFT_KERNEL(Rows rows, Vec<Real, C> & out) {
          const auto Bp = load(p, rows) + overDiagonal(A, rows, A.neighbourSum(rows, p));
          store(v, rows, Bp);
          out = scaled(load(r0, rows), Bp);
        });
    matrix_.pattern().halo().compute(
        "linalg::bicgstab::halfStep", rowCount(),
        SPINDRIFT_KERNEL(Rows rows) {
          const auto alpha = BiCgStep<C>::from(dots.data(), rho, coupled).alpha;
          store(r, rows, load(r, rows) - scaled(load(v, rows), alpha));
        },
        r);
  }

  void secondHalf(const BiCgVectors<C>& vectors, const Vec<double, C>& rho) const {
    const MatrixView<C> A = matrix_.view();
    const Block<C> r = vectors.r, r0 = vectors.r0, t = vectors.t;
    const Array<double> dots = totals_.onDevice();
    const bool coupled = isCoupled();
    totals_.template reduce<4 * C>(
        "linalg::bicgstab::secondProduct", TDotS * C, rowCount(),
        SPINDRIFT_KERNEL(Rows rows, Vec<Real, 4 * C> & out) {
          const auto s = load(r, rows);
          const auto shadow = load(r0, rows);
          const auto Bs = s + overDiagonal(A, rows, A.neighbourSum(rows, r));
          store(t, rows, Bs);
          for (int c = 0; c < C; ++c) {
            out[c] = Bs[c] * s[c];
            out[C + c] = Bs[c] * Bs[c];
            out[2 * C + c] = shadow[c] * s[c];
            out[3 * C + c] = shadow[c] * Bs[c];
          }
        });
    const Block<C> diagonal = A.diagonal;
    totals_.template reduce<C>(
        "linalg::bicgstab::update", TrueNorm * C, rowCount(),
        SPINDRIFT_KERNEL(Rows rows, Vec<Real, C> & out) {
          const auto step = BiCgStep<C>::from(dots.data(), rho, coupled);
          const auto s = load(r, rows);
          const auto p = load(vectors.p, rows);
          const auto next = s - scaled(load(t, rows), step.omega);
          store(vectors.x, rows,
                load(vectors.x, rows) + scaled(p, step.alpha) + scaled(s, step.omega));
          store(r, rows, next);
          store(vectors.p, rows,
                next + scaled(p - scaled(load(vectors.v, rows), step.omega), step.beta));
          out = scaled(next, load(diagonal, rows));
          for (int c = 0; c < C; ++c) out[c] = magnitude(out[c]);
        });
  }

 private:
  bool isCoupled() const { return matrix_.pattern().halo().turns(); }
  Index rowCount() const { return matrix_.pattern().paddedRows(); }

  const Matrix<C>& matrix_;
  ScratchPool& scratch_;
  Residual<C> residual_;
  BiCgTotals<C> totals_;
};

}  // namespace

template <int C>
std::unique_ptr<LinearSolver<C>> makeBiCgStab(const Matrix<C>& matrix, ScratchPool& scratch) {
  return std::make_unique<BiCgStab<C>>(matrix, scratch);
}

template std::unique_ptr<LinearSolver<1>> makeBiCgStab(const Matrix<1>&, ScratchPool&);
template std::unique_ptr<LinearSolver<3>> makeBiCgStab(const Matrix<3>&, ScratchPool&);

}  // namespace spindrift

// A V-cycle of smoothed-aggregation multigrid in double precision, on Kokkos Kernels' SpMV. SpGEMM
// costs far more than a solve, so the coarse levels are kept as built and only follow the matrix's
// overall size, until rising iteration counts call for new ones.

#include "linalg/chebyshev.hpp"
#include "linalg/dense_inverse.hpp"
#include "linalg/methods.hpp"
#include "linalg/rebuild_policy.hpp"
#include "linalg/residual.hpp"
#include "linalg/smoothed_aggregation.hpp"

namespace spindrift {
namespace {

constexpr Index largestDenseRows = 100;

// With D the sum of a row's magnitudes, the eigenvalues of D^-1 A are at most 1.
constexpr ChebyshevWeights l1Smoother(0.15, 1);

struct CsrLevel {
  explicit CsrLevel(const CsrMatrix& matrix)
      : A(matrix), inverseL1(vector()), b(vector()), x(vector()), product(vector()) {}

  Array<double> vector() const { return allocate<Array<double>>("linalg::amgMis2", A.numRows()); }

  CsrMatrix A;
  Array<double> inverseL1, b, x, product;
  CsrMatrix prolongation, restriction;
};

void invertL1(const CsrLevel& level) {
  const auto offsets = level.A.graph.row_map;
  const auto values = level.A.values;
  const Array<double> inverseL1 = level.inverseL1;
  forEach(
      "linalg::amgMis2::l1", level.A.numRows(), SPINDRIFT_KERNEL(Index row) {
        double sum = 0;
        for (Index e = offsets(row); e < offsets(row + 1); ++e) sum += magnitude(values(e));
        inverseL1(row) = ratioOrZero(1, sum);
      });
}

void fillDense(const CsrMatrix& A, const DenseInverse& dense) {
  const HostCsr host = toHost(A);
  std::vector<double> entries(dense.entries().size(), 0.0);
  for (Index row = 0; row < A.numRows(); ++row) {
    for (Index e = host.graph.offsets[row]; e < host.graph.offsets[row + 1]; ++e) {
      entries[row * A.numRows() + host.graph.columns[e]] = host.values[e];
    }
  }
  copyToDevice(entries, dense.entries());
}

void sweepL1(const CsrLevel& level, const Array<double>& b, const Array<double>& x, double weight,
             bool fromZero = false) {
  const Array<double> Ax = level.product, inverseL1 = level.inverseL1;
  if (!fromZero) multiply(1, level.A, x, 0, Ax);
  forEach(
      "linalg::amgMis2::sweep", level.A.numRows(), SPINDRIFT_KERNEL(Index row) {
        const double step = weight * inverseL1(row);
        x(row) = fromZero ? step * b(row) : x(row) + step * (b(row) - Ax(row));
      });
}

void restrictResidual(const CsrLevel& level, const Array<double>& b, const Array<double>& x,
                      const Array<double>& coarseB) {
  const Array<double> r = level.product;
  multiply(1, level.A, x, 0, r);
  forEach(
      "linalg::amgMis2::residual", level.A.numRows(),
      SPINDRIFT_KERNEL(Index row) { r(row) = b(row) - r(row); });
  multiply(1, level.restriction, r, 0, coarseB);
}

class SmoothedMultigrid final : public Preconditioner {
 public:
  explicit SmoothedMultigrid(const Matrix<1>& matrix)
      : matrix_(matrix),
        mirror_(matrix),
        trace_("linalg::amgMis2::trace", matrix.pattern().communicator()) {
    levels_.emplace_back(mirror_.csr());
  }

  void refresh() override {
    mirror_.refresh();
    invertL1(levels_.front());
    diagonal_ = meanDiagonal(matrix_, trace_);
    if (policy_.dueAtRefresh()) buildHierarchy();
  }

  void apply(const Array<double>& r, const Array<double>& z, double /*typicalSize*/) override {
    const Index rows = matrix_.pattern().rows();
    detail::fillWithZeros(z.data() + rows, matrix_.pattern().paddedRows() - rows);
    cycle(0, r, z);
  }

  void review(const SolveReport<1>& report) override { policy_.review(report); }

 private:
  // Coarsening stalls only where rows are hardly coupled, and there smoothing alone does the job.
  void buildHierarchy() {
    levels_.erase(levels_.begin() + 1, levels_.end());
    builtDiagonal_ = diagonal_;
    do {
      const SmoothedCoarsening next = coarsenSmoothed(levels_.back().A);
      if (next.coarse.numRows() > 0.9 * levels_.back().A.numRows()) break;
      levels_.back().prolongation = next.prolongation;
      levels_.back().restriction = next.restriction;
      invertL1(levels_.emplace_back(next.coarse));
    } while (levels_.back().A.numRows() > largestDenseRows);

    const CsrMatrix& coarsest = levels_.back().A;
    solvesCoarsest_ = levels_.size() > 1 && coarsest.numRows() <= largestDenseRows;
    if (!solvesCoarsest_) return;
    coarsest_ = DenseInverse(coarsest.numRows());
    fillDense(coarsest, coarsest_);
    coarsest_.invert(matrix_.singular(), diagonal_);
  }

  void cycle(std::size_t depth, const Array<double>& b, const Array<double>& x) const {
    const CsrLevel& level = levels_[depth];
    const bool last = depth + 1 == levels_.size();
    if (last && solvesCoarsest_) return coarsest_.apply(b, x);

    sweepL1(level, b, x, l1Smoother.gentle, true);
    sweepL1(level, b, x, l1Smoother.strong);
    if (!last) {
      const CsrLevel& coarse = levels_[depth + 1];
      restrictResidual(level, b, x, coarse.b);
      cycle(depth + 1, coarse.b, coarse.x);
      multiply(depth == 0 ? builtDiagonal_ / diagonal_ : 1, level.prolongation, coarse.x, 1, x);
    }
    sweepL1(level, b, x, l1Smoother.strong);
    sweepL1(level, b, x, l1Smoother.gentle);
  }

  const Matrix<1>& matrix_;
  CsrMirror mirror_;
  Totals<1> trace_;
  double diagonal_ = 1;
  double builtDiagonal_ = 1;
  std::vector<CsrLevel> levels_;
  DenseInverse coarsest_;
  bool solvesCoarsest_ = false;
  RebuildPolicy policy_;
};

}  // namespace

std::unique_ptr<Preconditioner> makeSmoothedMultigrid(const Matrix<1>& matrix) {
  return std::make_unique<SmoothedMultigrid>(matrix);
}

}  // namespace spindrift

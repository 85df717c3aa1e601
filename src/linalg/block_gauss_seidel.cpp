// Symmetric Gauss-Seidel within each thread's block of consecutive rows, and Jacobi between blocks.
// A sweep carries a change a long way downstream, which Krylov methods do one cell at a time. On a
// GPU a block is one row. An iteration is a sweep forth and back.

#include "linalg/methods.hpp"
#include "linalg/residual.hpp"

namespace spindrift {
namespace {

template <int C>
struct BlockSweep {
  MatrixView<C> A;
  Array<Index> columns;  // By slot. Another block's row is the complement of its place in `frozen`.
  Block<C> b, x, frozen;
  Vec<double, C> shift;
  Index rows, blockRows;

  SPINDRIFT_INLINE void relax(Lanes<1> row) const {
    Vec<double, C> sum = load(b, row) - shift;
    for (const Lanes<1> slot : A.slices.slots(row)) {
      const Index column = columns(slot.first);
      sum -= load(A.offDiagonal, slot) *
             (column >= 0 ? load(x, Lanes<1>{column}) : load(frozen, Lanes<1>{~column}));
    }
    for (int c = 0; c < C; ++c) x(row.first, c) = sum[c] * (1 / A.diagonal(row.first, c));
  }

  SPINDRIFT_INLINE void operator()(Index block) const {
    const Index first = block * blockRows, last = smaller(first + blockRows, rows);
    for (Index row = first; row < last; ++row) relax({row});
    for (Index row = last - 2; row >= first; --row) relax({row});
  }
};

template <int C>
class BlockGaussSeidel final : public LinearSolver<C> {
 public:
  BlockGaussSeidel(const Matrix<C>& matrix, ScratchPool& scratch)
      : matrix_(matrix),
        blocks_(matrix.pattern().rowBlocks()),
        scratch_(scratch),
        residual_(matrix),
        norms_("linalg::sweepNorms", matrix.pattern().communicator()) {}

  SolveReport<C> solve(const Block<C>& b, const Block<C>& x, const Tolerance& tolerance) override {
    const Index rows = matrix_.pattern().rows();
    Convergence<C> convergence(residual_.compute(b, x, {}), tolerance);
    const auto frozen = scratch_.block<C>(static_cast<Index>(blocks_.frozenRows.size()));
    while (!convergence.done()) {
      freeze(x, *frozen);
      forEach("linalg::blockSweep", (rows + blocks_.size - 1) / blocks_.size,
              BlockSweep<C>{matrix_.view(), blocks_.columns, b, x, *frozen, residual_.shift(), rows,
                            blocks_.size});
      convergence.record(residualNorm(b, x));
    }
    return convergence.report();
  }

  void freeze(const Block<C>& x, const Block<C>& frozen) const {
    const Array<Index> rows = blocks_.frozenRows;
    forEach(
        "linalg::freeze", static_cast<Index>(rows.size()),
        SPINDRIFT_KERNEL(Index i) { store(frozen, Lanes<1>{i}, load(x, Lanes<1>{rows(i)})); });
  }

  Vec<double, C> residualNorm(const Block<C>& b, const Block<C>& x) const {
    const MatrixView<C> A = matrix_.view();
    const Vec<double, C> shift = residual_.shift();
    const Index rowCount = matrix_.pattern().rows();
    matrix_.pattern().halo().exchange(x);
    norms_.template reduce<C>(
        "linalg::sweepResidual", 0, matrix_.pattern().paddedRows(),
        SPINDRIFT_KERNEL(Rows rows, Vec<Real, C> & out) {
          const auto r = load(b, rows) - A.product(rows, x);
          for (int c = 0; c < C; ++c) out[c] = below(rows, rowCount) * magnitude(r[c] - shift[c]);
        });
    return norms_.read();
  }

 private:
  const Matrix<C>& matrix_;
  Pattern::RowBlocks blocks_;
  ScratchPool& scratch_;
  Residual<C> residual_;
  Totals<C> norms_;
};

}  // namespace

template <int C>
std::unique_ptr<LinearSolver<C>> makeBlockGaussSeidel(const Matrix<C>& matrix,
                                                      ScratchPool& scratch) {
  return std::make_unique<BlockGaussSeidel<C>>(matrix, scratch);
}

template std::unique_ptr<LinearSolver<1>> makeBlockGaussSeidel(const Matrix<1>&, ScratchPool&);
template std::unique_ptr<LinearSolver<3>> makeBlockGaussSeidel(const Matrix<3>&, ScratchPool&);

}  // namespace spindrift

#include "linalg/system/residual.hpp"

namespace spindrift {

template <int C>
Residual<C>::Residual(const Matrix<C>& matrix)
    : matrix_(matrix), totals_("linalg::residualTotals", matrix.pattern().communicator()) {}

template <int C>
RowResiduals<C> Residual<C>::ofRows(const Block<C>& b, const Block<C>& x, bool withScale) const {
  const Pattern& pattern = matrix_.pattern();
  const bool singular = matrix_.singular();
  pattern.halo().exchange(x);
  if (withScale || singular) {
    totals_.template reduce<2 * C>(
        "linalg::means", 0, pattern.paddedRows(),
        SPINDRIFT_KERNEL(Rows rows, Vec<Real, 2 * C> & out) {
          const auto xs = load(x, rows);
          const auto bs = singular ? load(b, rows) : Vec<Real, C>{};
          for (int c = 0; c < C; ++c) {
            out[c] = xs[c];
            out[C + c] = bs[c];
          }
        });
  }
  return {matrix_.view(),
          b,
          x,
          totals_.onDevice().data(),
          1 / static_cast<double>(pattern.globalRows()),
          singular,
          pattern.rows()};
}

template <int C>
void findResidual(const RowResiduals<C>& residuals, const Block<C>& r) {
  noteFootprint("linalg::residual", residuals.A, residuals.b, residuals.x, r);
  forEachPack(
      "linalg::residual", roundUpToSlice(residuals.rowCount),
      SPINDRIFT_KERNEL(Rows rows) { store(r, rows, residuals(rows)); });
}

template <int C>
ResidualTotals<C> Residual<C>::queue(const Block<C>& b, const Block<C>& x,
                                     const Block<C>& r) const {
  const RowResiduals<C> residuals = ofRows(b, x, true);
  noteFootprint("linalg::residual", residuals.A, b, x, r);
  totals_.template reduce<4 * C>(
      "linalg::residual", 2 * C, matrix_.pattern().paddedRows(),
      SPINDRIFT_KERNEL(Rows rows, Vec<Real, 4 * C> & out) {
        Vec<Real, C> scale{};
        const Vec<Real, C> residual = residuals.withScale(rows, scale);
        const auto diagonal = load(residuals.A.diagonal, rows);
        for (int c = 0; c < C; ++c) {
          out[c] = magnitude(residual[c]);
          out[C + c] = scale[c];
          out[2 * C + c] = below(rows, residuals.rowCount) * diagonal[c] * diagonal[c];
          out[3 * C + c] = magnitude(diagonal[c] * load(residuals.x, rows)[c]);
        }
        if (r.extent(0) > 0) store(r, rows, residual);
      });
  return {residuals.sums, residuals.singular ? residuals.perRow : 0,
          matrix_.pattern().halo().turns()};
}

template <int C>
ResidualSize<C> Residual<C>::compute(const Block<C>& b, const Block<C>& x, const Block<C>& r) {
  ResidualTotals<C> found = queue(b, x, r);
  const auto totals = totals_.read();
  found.totals = totals.components;
  for (int c = 0; c < C; ++c) {
    shift_[c] = found.shift(c);
    sizeOfDiagonal_[c] = std::sqrt(totals[4 * C + c]);
    noise_[c] = 2 * DBL_EPSILON * totals[5 * C + c];
  }
  return found.size();
}

template void findResidual(const RowResiduals<1>&, const Block<1>&);
template void findResidual(const RowResiduals<3>&, const Block<3>&);
template class Residual<1>;
template class Residual<3>;

double meanDiagonal(const Matrix<1>& matrix, const Totals<1>& trace) {
  const Block<1> diagonal = matrix.view().diagonal;
  const Index rowCount = matrix.pattern().rows();
  trace.reduce<1>(
      "linalg::trace", 0, matrix.pattern().paddedRows(),
      SPINDRIFT_KERNEL(Rows rows, Vec<Real, 1> & out) {
        out = below(rows, rowCount) * load(diagonal, rows);
      });
  return trace.read()[0] / static_cast<double>(matrix.pattern().globalRows());
}

}  // namespace spindrift

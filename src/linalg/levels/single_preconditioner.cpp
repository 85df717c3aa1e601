#include "linalg/levels/single_preconditioner.hpp"

#include "linalg/system/residual.hpp"

namespace spindrift {

SingleMatrix::SingleMatrix(const Matrix<1>& original)
    : matrix(original),
      level(original.pattern(), original.view().offDiagonal.narrow),
      trace("linalg::trace", original.pattern().communicator()) {}

void SingleMatrix::refresh(bool rescale) {
  if (rescale || scale == 0) scale = 1 / meanDiagonal(matrix, trace);
  takeValues(matrix, scale, level);
}

void SinglePreconditioner::apply(const Array<double>& r, const Array<double>& z,
                                 double typicalSize) {
  const Pattern& pattern = single().matrix.pattern();
  if (z_.size() == 0) {
    r_ = allocate<Array<float>>("linalg::single", pattern.paddedRows());
    z_ = allocate<Array<float>>("linalg::single", pattern.vectorSize());
  }
  convertScaled(r, 1 / typicalSize, r_);
  applySingle(r_, z_);
  convertScaled(z_, typicalSize * single().scale, Array<double>(z.data(), z_.size()));
}

}  // namespace spindrift

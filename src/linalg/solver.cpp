#include "linalg/solver.hpp"

#include <stdexcept>

#include "linalg/methods.hpp"

namespace spindrift {
namespace {

std::unique_ptr<Preconditioner> makePreconditioner(Preconditioning kind, const Matrix<1>& matrix) {
  switch (kind) {
    case Preconditioning::Diagonal:
      return makeDiagonal(matrix);
    case Preconditioning::SmoothedAmg:
      return makeSmoothedMultigrid(matrix);
    case Preconditioning::Auto:
    case Preconditioning::Amg:
      break;
  }
  return makeMultigrid(matrix);
}

}  // namespace

template <int C>
std::unique_ptr<LinearSolver<C>> makeSolver(const LinearSettings& settings, const Matrix<C>& matrix,
                                            ScratchPool& scratch) {
  if (settings.method == LinearMethod::Cg) {
    if constexpr (C == 1) {
      const auto make = settings.kernels == LinearKernels::Fused ? makeCg : makeKernelsCg;
      return make(matrix, makePreconditioner(settings.preconditioner, matrix), scratch);
    } else {
      throw std::logic_error("CG solves scalar equations only");
    }
  }
  if (settings.method == LinearMethod::BlockGaussSeidel)
    return makeBlockGaussSeidel(matrix, scratch);
  return settings.method == LinearMethod::BiCgStab ? makeBiCgStab(matrix, scratch)
                                                   : makeGaussSeidel(matrix, scratch);
}

template std::unique_ptr<LinearSolver<1>> makeSolver(const LinearSettings&, const Matrix<1>&,
                                                     ScratchPool&);
template std::unique_ptr<LinearSolver<3>> makeSolver(const LinearSettings&, const Matrix<3>&,
                                                     ScratchPool&);

}  // namespace spindrift

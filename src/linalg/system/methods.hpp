#pragma once

// The solvers and preconditioners that makeSolver chooses from, each in a file of its own.

#include <memory>

#include "linalg/system/solver.hpp"

namespace spindrift {

/// An approximate inverse of a symmetric matrix that is positive, or positive but for constants.
class Preconditioner {
 public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// Takes in the matrix's current values, keeping what was costly to set up.
  virtual void refresh() {}

  /// z = M r, ghosts included. `typicalSize` is the mean of |r|, by which single precision keeps in
  /// range.
  virtual void apply(const Array<double>& r, const Array<double>& z, double typicalSize) = 0;

  /// Whether it all but inverts the matrix at present.
  virtual bool isDirect() const { return false; }

  /// Learns how a solve went, so that a stale set-up can be redone at the next refresh.
  virtual void review(const SolveReport<1>& /*report*/) {}
};

std::unique_ptr<Preconditioner> makeDiagonal(const Matrix<1>& matrix);
std::unique_ptr<Preconditioner> makeSmoothedMultigrid(const Matrix<1>& matrix);

std::unique_ptr<LinearSolver<1>> makeKernelsCg(const Matrix<1>& matrix,
                                               std::unique_ptr<Preconditioner> preconditioner,
                                               ScratchPool& scratch);

template <int C>
std::unique_ptr<LinearSolver<C>> makeBiCgStab(const Matrix<C>& matrix, ScratchPool& scratch);

template <int C>
std::unique_ptr<LinearSolver<C>> makeGaussSeidel(const Matrix<C>& matrix, ScratchPool& scratch);

template <int C>
std::unique_ptr<LinearSolver<C>> makeJacobi(const Matrix<C>& matrix, ScratchPool& scratch);

template <int C>
std::unique_ptr<LinearSolver<C>> makeBlockGaussSeidel(const Matrix<C>& matrix,
                                                      ScratchPool& scratch);

}  // namespace spindrift

#pragma once

// Iterations on one scalar system, in single or double precision. Their coefficients stay on the
// device.

#include <memory>

#include "linalg/levels/single_preconditioner.hpp"
#include "linalg/system/convergence.hpp"

namespace spindrift {

/// Where an iteration ends, in the 1-norm of its residual.
struct Goal {
  double norm;
  double hopelessNorm;
  int iterations;
  bool isMeasured = true;  ///< Otherwise a method need not find what it has reached.

  SPINDRIFT_INLINE bool endsAt(double reached) const {
    return !(reached > norm && reached < hopelessNorm);
  }
  /// As IterationQueue asks for it.
  double excessAt(double reached) const { return reached < hopelessNorm ? reached / norm : 0; }
};

struct Reached {
  double
      norm;  ///< Of the residual that the method updates, which rounding parts from the true one.
  int iterations;
  double sizeOfX;  ///< A 2-norm that bounds this rounding, or infinity if the method knows none.
};

template <class T>
class Krylov {
 public:
  Krylov() = default;
  Krylov(const Krylov&) = delete;
  Krylov& operator=(const Krylov&) = delete;
  virtual ~Krylov() = default;

  /// Improves x, whose residual r has this norm. It overwrites r, and leaves x's ghosts alone.
  virtual Reached improve(const Array<T>& x, const Array<T>& r, double norm, const Goal& goal) = 0;
};

/// A matrix and its preconditioner, in one precision. Both must outlive it.
template <class T>
struct Operator;

template <>
struct Operator<double> {
  struct View {
    MatrixView<1> matrix;

    SPINDRIFT_INLINE Real product(Rows rows, const Array<double>& x) const {
      Real sum = load(x, rows) * load(matrix.diagonal, rows)[0];
      for (const Rows slot : matrix.slices.slots(rows)) {
        sum += load(matrix.offDiagonal, slot) * load(x, matrix.columns[slot]);
      }
      return sum;
    }
    double bytes() const { return matrix.bytes(); }
  };

  View view() const { return {matrix.view()}; }
  void precondition(const Array<double>& r, const Array<double>& z, double typicalSize) const {
    preconditioner.apply(r, z, typicalSize);
  }

  const Matrix<1>& matrix;
  Preconditioner& preconditioner;
};

template <>
struct Operator<float> {
  LevelMatrix view() const { return preconditioner.single().level.matrix; }
  void precondition(const Array<float>& r, const Array<float>& z, double /*typicalSize*/) const {
    preconditioner.applySingle(r, z);
  }

  const Matrix<1>& matrix;
  SinglePreconditioner& preconditioner;
};

/// How each preconditioned residual becomes a step.
enum class Descent {
  Conjugate,  ///< Conjugate gradients.
  Steepest,   ///< At its best length, as multigrid takes its cycles.
  Plain,      ///< As it is, as a smoother takes its sweeps.
};

template <class T>
std::unique_ptr<Krylov<T>> makeDescent(Descent descent, const Operator<T>& A, ScratchPool& scratch);

template <class T>
std::unique_ptr<Krylov<T>> makeBiCg(const Operator<T>& A, const Operator<T>& transposed,
                                    ScratchPool& scratch);

template <class T>
std::unique_ptr<Krylov<T>> makePreconditionedBiCgStab(const Operator<T>& A, ScratchPool& scratch);

}  // namespace spindrift

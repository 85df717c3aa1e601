#pragma once

#include "settings/choice.hpp"

namespace spindrift {

enum class LinearMethod { Cg, BiCgStab, GaussSeidel, BlockGaussSeidel };
inline constexpr Choice<LinearMethod> linearMethods[] = {
    {"cg", LinearMethod::Cg},
    {"bicgstab", LinearMethod::BiCgStab},
    {"smoother", LinearMethod::GaussSeidel},
    {"sweeps", LinearMethod::BlockGaussSeidel},
};

enum class Preconditioning { Auto, Diagonal, Amg, SmoothedAmg };
inline constexpr Choice<Preconditioning> preconditioners[] = {
    {"auto", Preconditioning::Auto},
    {"diagonal", Preconditioning::Diagonal},
    {"amg", Preconditioning::Amg},
    {"amg_mis2", Preconditioning::SmoothedAmg},
};

/// Whose products and vector updates CG runs on.
enum class LinearKernels { Fused, KokkosKernels };
inline constexpr Choice<LinearKernels> linearKernels[] = {
    {"fused", LinearKernels::Fused},
    {"kokkos_kernels", LinearKernels::KokkosKernels},
};

/// A solve ends when its scaled residual is below `absolute`, or `relative` times the first one.
struct Tolerance {
  double absolute = 1e-6;
  double relative = 0;
  int maxIterations = 1000;
};

struct LinearSettings {
  LinearMethod method = LinearMethod::Cg;
  Preconditioning preconditioner = Preconditioning::Auto;
  LinearKernels kernels = LinearKernels::Fused;
  Tolerance tolerance;
  Tolerance finalTolerance;  ///< For the last solve of a step.

  const Tolerance& at(bool final) const { return final ? finalTolerance : tolerance; }
};

/// Factors up to 1, or 0 for none. Even 1 makes an equation's diagonal dominant.
struct Relaxation {
  double factor = 0;
  double finalFactor = 0;  ///< For the last outer corrector of a step.

  double at(bool final) const { return final ? finalFactor : factor; }
};

}  // namespace spindrift

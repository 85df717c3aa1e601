#pragma once

#include "settings/choice.hpp"

namespace spindrift {

enum class LinearMethod { Cg, BiCgStab, GaussSeidel };
inline constexpr Choice<LinearMethod> linearMethods[] = {
    {"cg", LinearMethod::Cg},
    {"bicgstab", LinearMethod::BiCgStab},
    {"smoother", LinearMethod::GaussSeidel},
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
};

}  // namespace spindrift

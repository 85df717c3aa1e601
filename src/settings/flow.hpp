#pragma once

#include <array>
#include <optional>
#include <vector>

#include "settings/conditions.hpp"
#include "settings/linear.hpp"
#include "settings/schemes.hpp"

namespace spindrift {

enum class Algorithm { Piso };
inline constexpr Choice<Algorithm> algorithms[] = {{"piso", Algorithm::Piso}};

struct TimeSettings {
  double start = 0;
  double end = 0;
  double step = 0;                   ///< The fixed step, or the first if `maxCourant` is set.
  std::optional<double> maxCourant;  ///< Makes the step adapt.
  std::optional<double> maxStep;     ///< Caps an adapting step.
};

/// Sets the level of the pressure where no patch does.
struct PressureReference {
  GlobalIndex cell = 0;       ///< In the input's order.
  std::optional<Vec3> point;  ///< Replaces `cell` by the cell with the nearest centre.
  double value = 0;
};

struct FlowSettings {
  Algorithm algorithm = Algorithm::Piso;
  double nu = 0;
  int correctors = 2;
  int nonOrthogonalCorrectors = 0;
  bool momentumPredictor = true;
  PressureReference pressureReference;
  Schemes schemes;
  LinearSettings linearP{LinearMethod::Cg, Preconditioning::Auto, LinearKernels::Fused,
                         Tolerance{1e-6, 0.05}, Tolerance{1e-6, 0}};
  LinearSettings linearU{LinearMethod::BiCgStab, Preconditioning::Auto, LinearKernels::Fused,
                         Tolerance{1e-6, 0}, Tolerance{1e-6, 0}};
  std::array<Expression, 3> initialU;
  Expression initialP;
};

/// The conditions of the flow's fields, each with one entry per patch of the mesh.
struct FlowConditions {
  std::vector<Condition> U;
  std::vector<Condition> p;
};

}  // namespace spindrift

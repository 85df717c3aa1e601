#pragma once

#include <array>
#include <optional>
#include <vector>

#include "settings/conditions.hpp"
#include "settings/linear.hpp"
#include "settings/schemes.hpp"
#include "settings/sources.hpp"
#include "settings/turbulence.hpp"

namespace spindrift {

enum class Algorithm { Piso, Simple, Pimple };
inline constexpr Choice<Algorithm> algorithms[] = {
    {"piso", Algorithm::Piso},
    {"simple", Algorithm::Simple},
    {"pimple", Algorithm::Pimple},
};

/// A steady run counts its iterations as steps of 1.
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
  int outerCorrectors = 1;
  int correctors = 2;
  int nonOrthogonalCorrectors = 0;
  bool momentumPredictor = true;
  bool simplec = false;
  bool potentialStart = false;
  Relaxation relaxationU;  ///< Of its equation.
  Relaxation relaxationP;  ///< Of its field.
  PressureReference pressureReference;
  Schemes schemes;
  LinearSettings linearP{LinearMethod::Cg, Preconditioning::Auto, LinearKernels::Fused,
                         Tolerance{1e-6, 0.05}, Tolerance{1e-6, 0}};
  LinearSettings linearU{LinearMethod::BiCgStab, Preconditioning::Auto, LinearKernels::Fused,
                         Tolerance{1e-6, 0}, Tolerance{1e-6, 0}};
  std::array<Expression, 3> initialU;
  Expression initialP;
  TurbulenceSettings turbulence;
  std::vector<SourceSettings> sources;

  bool isSteady() const { return algorithm == Algorithm::Simple; }

  /// Whether some kernel needs the centres of cells and faces.
  bool needsCentres() const {
    bool needed = schemes.convection.usesGradient() || !schemes.gradientU.isPlain() ||
                  !schemes.gradientP.isPlain();
    for (const ScalarSettings& field : turbulence.fields) {
      needed = needed || field.convection.usesGradient() || !field.gradient.isPlain();
    }
    for (const SourceSettings& source : sources) {
      needed = needed || source.type == SourceType::RotatingFrame;
    }
    return needed;
  }
};

/// The conditions of the flow's fields, each with one entry per patch of the mesh.
struct FlowConditions {
  std::vector<Condition> U;
  std::vector<Condition> p;
  std::vector<std::vector<Condition>> turbulence = {};  ///< For each of the model's fields.
  std::vector<WallFunction> walls = {};
};

}  // namespace spindrift

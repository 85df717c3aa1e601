#pragma once

#include "settings/choice.hpp"

namespace spindrift {

enum class TimeScheme { Euler, Backward };
inline constexpr Choice<TimeScheme> timeSchemes[] = {
    {"euler", TimeScheme::Euler},
    {"backward", TimeScheme::Backward},
};

enum class ConvectionScheme { Linear, Upwind };
inline constexpr Choice<ConvectionScheme> convectionSchemes[] = {
    {"linear", ConvectionScheme::Linear},
    {"upwind", ConvectionScheme::Upwind},
};

enum class LaplacianScheme { Orthogonal, Uncorrected, Corrected, Limited };
inline constexpr Choice<LaplacianScheme> laplacianSchemes[] = {
    {"orthogonal", LaplacianScheme::Orthogonal},
    {"uncorrected", LaplacianScheme::Uncorrected},
    {"corrected", LaplacianScheme::Corrected},
    {"limited", LaplacianScheme::Limited},
};

constexpr bool isCorrected(LaplacianScheme scheme) {
  return scheme == LaplacianScheme::Corrected || scheme == LaplacianScheme::Limited;
}

/// How the face flux remembers its own past. Limited is icoFoam's; Consistent keeps the time
/// scheme's order and makes a steady state independent of the step.
enum class FluxCorrection { Limited, Consistent, None };
inline constexpr Choice<FluxCorrection> fluxCorrections[] = {
    {"limited", FluxCorrection::Limited},
    {"consistent", FluxCorrection::Consistent},
    {"none", FluxCorrection::None},
};

struct Schemes {
  TimeScheme time = TimeScheme::Euler;
  ConvectionScheme convection = ConvectionScheme::Linear;
  LaplacianScheme laplacian = LaplacianScheme::Corrected;
  double laplacianLimit = 0.5;  ///< psi of `limited psi`, from 0 (uncorrected) to 1 (corrected).
  FluxCorrection fluxCorrection = FluxCorrection::Limited;
};

}  // namespace spindrift

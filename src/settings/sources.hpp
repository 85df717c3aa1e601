#pragma once

#include <array>
#include <string>
#include <vector>

#include "expression/expression.hpp"
#include "settings/choice.hpp"

namespace spindrift {

enum class SourceType { RotatingFrame, Porosity, MeanVelocity, Volumetric, VelocityLimit };
inline constexpr Choice<SourceType> sourceTypes[] = {
    {"rotating_frame", SourceType::RotatingFrame}, {"porosity", SourceType::Porosity},
    {"mean_velocity", SourceType::MeanVelocity},   {"source", SourceType::Volumetric},
    {"velocity_limit", SourceType::VelocityLimit},
};

/// Something that acts on a set of cells. Each type reads only its own members.
struct SourceSettings {
  std::string name;
  SourceType type = SourceType::Volumetric;
  std::vector<Index> cells = {};  ///< Of this rank's share.

  Vec3 origin = {};  ///< RotatingFrame
  Vec3 angularVelocity = {};
  std::vector<bool> turningPatches = {};

  std::array<Vec3, 3> viscousLoss =
      {};  ///< Porosity: the rows of Darcy's and Forchheimer's tensors.
  std::array<Vec3, 3> inertialLoss = {};

  Vec3 meanVelocity = {};  ///< MeanVelocity
  bool correctsPredictor = false;

  std::string field = "U";  ///< Volumetric: d field / dt gains explicit + implicit * field.
  std::vector<Expression> explicitPart = {};
  double implicitPart = 0;

  double maxSpeed = 0;  ///< VelocityLimit
};

}  // namespace spindrift

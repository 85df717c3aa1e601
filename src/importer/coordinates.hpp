#pragma once

#include <array>

#include "dictionary/dictionary.hpp"

namespace spindrift::foam {

struct Coordinates {
  Vec3 origin = {};
  std::array<Vec3, 3> axes = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};  ///< Orthonormal.
};

/// A Cartesian coordinateSystem, turned by two of its axes or by an axis and an angle.
Coordinates readCoordinates(const Dictionary& system);

}  // namespace spindrift::foam

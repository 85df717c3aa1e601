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

/// Rodrigues' rotation, about a unit axis.
Vec3 turned(const Vec3& vector, const Vec3& axis, double radians);

}  // namespace spindrift::foam

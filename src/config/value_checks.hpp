#pragma once

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// Initial and boundary values on the mesh: finite, within the solved directions, along walls,
/// and for turbulence positive.
void checkValues(const Entry& root, const Case& loaded);

/// The same for the walls whose velocities a file lists, once that is read.
void checkListedWalls(const Entry& root, const Case& loaded);

}  // namespace spindrift::config

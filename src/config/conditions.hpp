#pragma once

#include "config/boundaries.hpp"

namespace spindrift::config {

/// Sets the conditions of U and p: those given, and for the rest those that the kind implies.
void readConditions(Boundary& boundary);

}  // namespace spindrift::config

#pragma once

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// The non-orthogonal correctors that suit a mesh whose worst face has this angle, in degrees.
int advisedCorrectors(double angle, bool isSteady);

/// Sets their number, if the entry says auto.
void settleCorrectors(const Entry& correctors, Case& loaded);

}  // namespace spindrift::config

#pragma once

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// The non-orthogonal correctors that suit a mesh whose worst face has this angle, in degrees.
int advisedCorrectors(double angle, bool isSteady);

/// Whether the entry leaves their number to the mesh.
bool followsMesh(const Entry& correctors);

/// Sets it, if so.
void settleCorrectors(const Entry& correctors, Case& loaded);

}  // namespace spindrift::config

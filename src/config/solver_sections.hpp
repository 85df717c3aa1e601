#pragma once

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// Reads the sections fluid, initial, solver, schemes, linear and output.
void readSolverSections(const Entry& root, Case& loaded);

}  // namespace spindrift::config

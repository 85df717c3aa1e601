#pragma once

#include "config/case.hpp"

namespace spindrift {

/// The mesh's size and quality, and the settings that would suit it better than the case's.
void printMeshReport(const Case& loaded);

}  // namespace spindrift

#pragma once

#include "config/case.hpp"
#include "physics/filter.hpp"

namespace spindrift {

/// Empty unless the case's model resolves eddies.
FilterGeometry measureFilter(const Case& loaded);

}  // namespace spindrift

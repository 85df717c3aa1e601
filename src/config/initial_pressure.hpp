#pragma once

#include "config/case.hpp"

namespace spindrift::config {

/// The mean of the pressures that patches fix at the start, by area; 0 if none does. Starting from
/// another level, the first step would see the whole difference across half a cell.
double meanFixedPressure(const Case& loaded);

}  // namespace spindrift::config

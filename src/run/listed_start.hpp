#pragma once

#include <map>
#include <string>
#include <vector>

#include "flow/flow_state.hpp"

namespace spindrift {

/// Sets the fields, and phi, whose starting values a case lists for this rank's cells or faces.
void applyListedStart(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                      FlowState& flow);

}  // namespace spindrift

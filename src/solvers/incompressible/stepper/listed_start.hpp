#pragma once

#include <map>
#include <string>
#include <vector>

#include "solvers/incompressible/flow/flow_state.hpp"
#include "solvers/incompressible/monitors/time_means.hpp"

namespace spindrift {

/// Sets the fields, and phi, whose starting values a case lists for this rank's cells or faces.
void applyListedStart(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                      FlowState& flow);

/// The same for the means that are listed, which cover the time from their start until `time`.
void applyListedMeans(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                      double time, TimeMeans& means);

/// Whether nothing is listed, or the model's fields are uniform, as they are after potentialFoam.
/// All ranks call it.
bool isListedGuess(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                   const FlowState& flow);

}  // namespace spindrift

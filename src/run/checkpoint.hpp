#pragma once

#include <filesystem>

#include "flow/flow_state.hpp"
#include "results/records.hpp"
#include "run/schedule.hpp"

namespace spindrift {

State saveFlow(const Grid& grid, const FlowState& flow, const Schedule::Moment& moment);

/// Throws InputError, naming `folder`, if the state lacks something that the flow needs.
void restoreFlow(const Grid& grid, const State& state, const std::filesystem::path& folder,
                 FlowState& flow);

}  // namespace spindrift

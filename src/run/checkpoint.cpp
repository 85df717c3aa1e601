#include "run/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "field/input_order.hpp"

namespace spindrift {
namespace {

template <int C>
void saveField(const Grid& grid, const Field<C>& field, State& state) {
  InputOrderValues values = toInputOrder(grid, field.values);
  state.fields[field.name] = {C, std::move(values.cells), std::move(values.boundary)};
}

// A state's arrays, each checked for its size.
class StoredArrays {
 public:
  StoredArrays(const State& state, const std::filesystem::path& folder)
      : state_(state), folder_(folder) {}

  const std::vector<double>& field(const std::string& name, std::size_t size) const {
    const auto found = state_.fields.find(name);
    if (found == state_.fields.end() || found->second.cells.size() != size) refuse(name);
    return found->second.cells;
  }

  const std::vector<double>& restart(const std::string& name, std::size_t size) const {
    const auto found = state_.restart.find(name);
    if (found == state_.restart.end() || found->second.size() != size) refuse(name);
    return found->second;
  }

 private:
  [[noreturn]] void refuse(const std::string& name) const {
    throw InputError(
        {folder_.string()},
        fmt::format("the state of step {} has no '{}' that fits the mesh", state_.step, name),
        {"remove that state's file to restart from the one before"});
  }

  const State& state_;
  const std::filesystem::path& folder_;
};

}  // namespace

State saveFlow(const Grid& grid, const FlowState& flow, const Schedule::Moment& moment) {
  State state{moment.step, moment.time, moment.timeStep, {}, {}};
  saveField(grid, flow.U, state);
  saveField(grid, flow.p, state);
  state.restart["phi"] = fluxToInputOrder(grid, flow.phi);
  if (flow.previousStep > 0) {
    state.restart["previous_U"] = toInputOrder(grid, flow.previousU).cells;
    state.restart["previous_phi"] = fluxToInputOrder(grid, flow.previousPhi);
  }
  return state;
}

void restoreFlow(const Grid& grid, const State& state, const std::filesystem::path& folder,
                 FlowState& flow) {
  const StoredArrays stored(state, folder);
  const std::size_t cells = grid.sizes.cells;
  const std::size_t faces = grid.origin.inputFaceCount;
  fromInputOrder(grid, stored.field("U", 3 * cells), flow.U.values);
  fromInputOrder(grid, stored.field("p", cells), flow.p.values);
  fluxFromInputOrder(grid, stored.restart("phi", faces), flow.phi);

  if (flow.keepsPrevious() && state.restart.count("previous_U") > 0) {
    fromInputOrder(grid, stored.restart("previous_U", 3 * cells), flow.previousU);
    fluxFromInputOrder(grid, stored.restart("previous_phi", faces), flow.previousPhi);
    flow.U.conditions.setTime(std::max(state.time - state.timeStep, flow.time));
    flow.U.conditions.apply(flow.previousU);
    flow.previousStep = state.timeStep;
  }
  flow.time = state.time;
  flow.untouched = state.step == 0;
  flow.U.conditions.setTime(state.time);
  flow.p.conditions.setTime(state.time);
  flow.U.updateBoundary();
  flow.p.updateBoundary();
}

}  // namespace spindrift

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

// A state's arrays. Their rows were checked as they were read.
class StoredArrays {
 public:
  StoredArrays(const State& state, const std::filesystem::path& folder)
      : state_(state), folder_(folder) {}

  const std::vector<double>& cells(const std::map<std::string, StoredField>& fields,
                                   const std::string& name, int components) const {
    const auto found = fields.find(name);
    if (found == fields.end() || found->second.components != components) refuse(name);
    return found->second.cells;
  }

  const std::vector<double>& flux(const std::string& name) const {
    if (state_.fluxes.count(name) == 0) refuse(name);
    return state_.fluxes.at(name);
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
  state.fluxes["phi"] = fluxToInputOrder(grid, flow.phi);
  if (flow.previousStep > 0) {
    state.earlierFields["previous_U"] = {3, toInputOrder(grid, flow.previousU).cells, {}};
    state.fluxes["previous_phi"] = fluxToInputOrder(grid, flow.previousPhi);
  }
  return state;
}

void restoreFlow(const Grid& grid, const State& state, const std::filesystem::path& folder,
                 FlowState& flow) {
  const StoredArrays stored(state, folder);
  fromInputOrder(grid, stored.cells(state.fields, "U", 3), flow.U.values);
  fromInputOrder(grid, stored.cells(state.fields, "p", 1), flow.p.values);
  fluxFromInputOrder(grid, stored.flux("phi"), flow.phi);

  if (flow.keepsPrevious() && state.fluxes.count("previous_phi") > 0) {
    fromInputOrder(grid, stored.cells(state.earlierFields, "previous_U", 3), flow.previousU);
    fluxFromInputOrder(grid, stored.flux("previous_phi"), flow.previousPhi);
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

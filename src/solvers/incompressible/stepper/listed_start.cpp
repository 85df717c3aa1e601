#include "solvers/incompressible/stepper/listed_start.hpp"

#include <algorithm>
#include <functional>

#include "fv/field/input_order.hpp"
#include "fv/operators/explicit.hpp"

namespace spindrift {

void applyListedStart(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                      FlowState& flow) {
  const auto apply = [&](const auto& field) {
    if (values.count(field.name) == 0) return false;
    fromInputOrder(grid, values.at(field.name), field.values);
    field.updateBoundary();
    return true;
  };
  if (apply(flow.U)) fv::flux(grid, flow.U.values, flow.phi);
  apply(flow.p);
  for (const Scalar* scalar : flow.allScalars()) apply(scalar->field);
  flow.fluxGiven = values.count("phi") > 0;
  if (flow.fluxGiven) fluxFromInputOrder(grid, values.at("phi"), flow.phi);
}

bool isListedGuess(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                   const FlowState& flow) {
  bool varies = !values.empty() && flow.turbulence.scalars.empty();
  for (const Scalar& scalar : flow.turbulence.scalars) {
    const auto listed = values.find(scalar.field.name);
    if (listed == values.end()) continue;
    const std::vector<double>& cells = listed->second;
    varies = varies ||
             std::adjacent_find(cells.begin(), cells.end(), std::not_equal_to<>()) != cells.end();
  }
  return !grid.communicator.any(varies);
}

void applyListedMeans(const Grid& grid, const std::map<std::string, std::vector<double>>& values,
                      double time, TimeMeans& means) {
  means.visitAll([&](const std::string& name, const auto& mean, auto components) {
    if (values.count(name) == 0) return;
    fromInputOrder<decltype(components)::value>(grid, values.at(name),
                                                values.at("boundary/" + name), mean);
    means.spans[name] = time - means.start;
  });
}

}  // namespace spindrift

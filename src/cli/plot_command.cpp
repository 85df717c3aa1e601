#include "cli/plot_command.hpp"

#include <fmt/core.h>

#include <vector>

#include "post/python.hpp"

namespace spindrift {

void plotCommand(const PlotOptions& options) {
  // Each value is joined to its flag, so that none is taken for a flag itself.
  std::vector<std::string> arguments = {"--results=" + options.results.string()};
  if (!options.output.empty()) arguments.push_back("--output=" + options.output.string());
  if (!options.field.empty()) arguments.push_back("--field=" + options.field);
  if (!options.slice.empty()) arguments.push_back("--slice=" + options.slice);
  if (!options.reference.empty()) arguments.push_back("--reference=" + options.reference.string());
  if (options.time) arguments.push_back(fmt::format("--time={}", *options.time));
  becomePython("plot.py", arguments);
}

}  // namespace spindrift

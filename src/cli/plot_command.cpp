#include "cli/plot_command.hpp"

#include <fmt/ranges.h>

#include <cstdio>
#include <system_error>
#include <vector>

#include "io/table_file.hpp"
#include "post/python.hpp"

namespace spindrift {
namespace {

// The table as JSON, in a nameless file that stays open for Python. Its names need no escapes.
std::string handOver(const std::filesystem::path& table) {
  std::vector<Problem> warnings;
  const NumberRows rows = readTableFile(table, 1000000, warnings);
  for (const Problem& warning : warnings) fmt::print(stderr, "{}\n", describe(warning, "warning"));
  std::vector<std::string> columns;
  for (std::size_t column = 0; column < rows.names.size(); ++column) {
    std::vector<double> values;
    for (std::size_t i = column; i < rows.values.size(); i += rows.names.size())
      values.push_back(rows.values[i]);
    columns.push_back(fmt::format("\"{}\": {}", rows.names[column], values));
  }
  std::FILE* const file = std::tmpfile();
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), "no temporary file");
  fmt::print(file, "{{{}}}", fmt::join(columns, ", "));
  return fmt::format("/dev/fd/{}", fileno(file));
}

}  // namespace

void plotCommand(const PlotOptions& options) {
  // Each value is joined to its flag, so that none is taken for a flag itself.
  std::vector<std::string> arguments = {"--results=" + options.results.string()};
  if (!options.output.empty()) arguments.push_back("--output=" + options.output.string());
  if (!options.field.empty()) arguments.push_back("--field=" + options.field);
  if (!options.slice.empty()) arguments.push_back("--slice=" + options.slice);
  if (!options.reference.empty()) {
    arguments.push_back("--reference=" + options.reference.string());
    arguments.push_back("--reference-columns=" + handOver(options.reference));
  }
  if (options.time) arguments.push_back(fmt::format("--time={}", *options.time));
  becomePython("plot.py", arguments);
}

}  // namespace spindrift

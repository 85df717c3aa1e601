#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace spindrift {

struct CompareOptions {
  std::filesystem::path first, second;
  std::vector<std::string> fields;  ///< By default all.
  std::optional<double> time;       ///< By default the newest of each.
  double tolerance = 1e-6;          ///< As a share of a field's largest value.
  double absolute = 0;              ///< Allowed on top of that.
};

/// Prints the differences. Throws std::runtime_error if any is too large.
void compareCommand(const CompareOptions& options);

}  // namespace spindrift

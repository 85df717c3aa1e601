#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace spindrift {

/// Exactly one of `points`, `line` and `patch` is given.
struct SampleOptions {
  std::filesystem::path results;
  std::string field;
  std::filesystem::path points;
  std::vector<std::string> line;  ///< Its two ends.
  int count = 0;                  ///< The points on the line, its ends included.
  std::string patch;
  std::optional<double> time;    ///< By default the newest.
  std::filesystem::path output;  ///< By default standard output.
};

/// Prints a field's values as CSV.
void sampleCommand(const SampleOptions& options);

}  // namespace spindrift

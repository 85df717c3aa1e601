#include "base/core/errors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace spindrift {
namespace {

// Levenshtein distance, blind to case.
std::size_t editDistance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replace = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replace, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

std::string describeAll(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += (text.empty() ? "" : "\n") + describe(problem);
  return text;
}

}  // namespace

Problem& Problem::choices(std::string_view found, std::string_view title,
                          const std::vector<std::string>& names) {
  const std::string* closest = nullptr;
  std::size_t limit = found.size() / 3 + 2;
  for (const std::string& name : names) {
    const std::size_t distance = editDistance(found, name);
    if (distance < std::min(limit, found.size() + (distance == 0 ? 1 : 0))) {
      closest = &name;
      limit = distance;
    }
  }
  if (closest != nullptr) hints.push_back(fmt::format("did you mean '{}'?", *closest));
  hints.push_back(fmt::format("{}: {}", title, fmt::join(names, ", ")));
  return *this;
}

std::string describe(const Problem& problem, std::string_view severity) {
  std::string text = problem.where.file;
  if (problem.where.line > 0) text += fmt::format(":{}", problem.where.line);
  if (problem.where.column > 0) text += fmt::format(":{}", problem.where.column);
  text += fmt::format("{}{}: {}", text.empty() ? "" : ": ", severity, problem.message);
  for (const std::string& hint : problem.hints) text += "\n  " + hint;
  return text;
}

void printWarning(const Problem& problem) {
  fmt::print(stderr, "{}\n", describe(problem, "warning"));
}

std::string describe(const Vec3& point) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", point[0], point[1], point[2]);
}

InputError::InputError(std::vector<Problem> problems)
    : std::runtime_error(describeAll(problems)), problems_(std::move(problems)) {}

InputError::InputError(Location where, std::string message, std::vector<std::string> hints)
    : InputError(std::vector<Problem>{{std::move(where), std::move(message), std::move(hints)}}) {}

GpuMemoryError::GpuMemoryError(const std::string& array, std::size_t bytes)
    : std::runtime_error(
          fmt::format("out of memory on the GPU, which has no room for the {:.3g} MB of {}\n  use "
                      "fewer cells or more GPUs",
                      static_cast<double>(bytes) / 1e6, array)) {}

}  // namespace spindrift

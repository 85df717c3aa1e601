#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/case_files.hpp"
#include "cli/commands.hpp"
#include "cli/mesh_report.hpp"

namespace spindrift {
namespace {

void printPatches(const std::vector<Patch>& patches) {
  std::size_t width = 0;
  for (const Patch& patch : patches) width = std::max(width, patch.name.size());
  const char* title = "patches";
  for (const Patch& patch : patches) {
    fmt::print("{:10}{:{}}  {:13} {:8} faces\n", title, patch.name, width, patch.type,
               patch.wholeSize());
    title = "";
  }
}

void printTime(const TimeSettings& time) {
  fmt::print("time      {:g} to {:g} s, ", time.start, time.end);
  if (time.maxCourant) {
    fmt::print("in steps that adapt to a Courant number of {:g}\n", *time.maxCourant);
  } else {
    fmt::print("in steps of {:g}\n", time.step);
  }
}

}  // namespace

void checkCommand(const CaseOptions& input) {
  const Case loaded = loadCase(input.path, input.overrides, input.ranks);
  printWarnings(loaded);
  printMeshReport(loaded);
  printPatches(loaded.mesh.patches);
  if (loaded.flow.isSteady()) {
    fmt::print("steady    at most {:g} iterations\n", loaded.time.end - loaded.time.start);
  } else {
    printTime(loaded.time);
  }
  fmt::print("memory    about {:.0f} MB\n",
             std::ceil(static_cast<double>(estimateMemory(loaded)) / 1e6));
  fmt::print("{} is ready to run\n", loaded.file.string());
}

}  // namespace spindrift

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/case_files.hpp"
#include "cli/commands.hpp"
#include "mesh/checks.hpp"

namespace spindrift {
namespace {

void printMesh(const HostMesh& mesh, const MeshGeometry& geometry) {
  const std::array<bool, 3> solved = solvedDirections(mesh, geometry);
  const MeshSizes sizes = mesh.wholeSizes();
  fmt::print("mesh      {} cells, {} faces, {} points, {}D\n", sizes.cells, sizes.faces,
             sizes.points, std::count(solved.begin(), solved.end(), true));

  const Box box = extentOf(mesh);
  fmt::print("extent    {} to {} m\n", describe(box.low), describe(box.high));

  const MeshQuality quality = measureQuality(mesh, geometry);
  fmt::print("volume    {:.6g} m^3, in cells of {:.3g} to {:.3g}\n", quality.totalVolume,
             quality.minVolume, quality.maxVolume);
  fmt::print("quality   non-orthogonality at most {:.1f} degrees, on average {:.1f}\n",
             quality.maxNonOrthogonality, quality.meanNonOrthogonality);
}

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
  printMesh(loaded.mesh, loaded.geometry);
  printPatches(loaded.mesh.patches);
  if (loaded.flow.isSteady()) {
    fmt::print("steady    at most {:g} iterations\n", loaded.time.end);
  } else {
    printTime(loaded.time);
  }
  fmt::print("memory    about {:.0f} MB\n",
             std::ceil(static_cast<double>(estimateMemory(loaded)) / 1e6));
  fmt::print("{} is ready to run\n", loaded.file.string());
}

}  // namespace spindrift

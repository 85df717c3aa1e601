#include <utility>

#include "cli/case_files.hpp"
#include "cli/commands.hpp"
#include "config/custom_sources.hpp"
#include "results/folder.hpp"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

void checkOutputs(const Case& loaded, const RunOptions& options) {
  const ResultsFolder results(options.output);
  for (const fs::path& target :
       {results.caseFile(), results.mesh(), results.history(), results.summary(),
        results.paraViewIndex(), results.fields(), results.paraViewData()}) {
    protectInputs(loaded, target, "--output");
  }
  if (!options.pressureDump.empty()) {
    if (fs::exists(options.pressureDump) &&
        !(fs::is_directory(options.pressureDump) && fs::is_empty(options.pressureDump)))
      throw InputError({options.pressureDump.string()},
                       "--dump-pressure needs a new or empty folder");
    if (loaded.flow.algorithm == Algorithm::Potential)
      throw InputError({}, "--dump-pressure needs a pressure, and potential flow has none");
    if (loaded.direct) throw InputError({}, "--dump-pressure needs a matrix, and dns has none");
  }
  if (options.profile.empty()) return;
  protectInputs(loaded, options.profile, "--profile");
  // The profile is written last, when a failure would cost the most.
  const fs::path folder = fs::weakly_canonical(fs::absolute(options.profile)).parent_path();
  const bool amongResults = folder / "" == fs::weakly_canonical(fs::absolute(options.output)) / "";
  if (fs::is_directory(options.profile) || !(amongResults || fs::is_directory(folder))) {
    throw InputError({options.profile.string()},
                     "--profile needs a file in the results folder, or in a folder that exists");
  }
}

}  // namespace

void runCommand(const CaseOptions& input, RunOptions options) {
  Case loaded = loadCase(input.path, input.overrides, input.ranks, input.algorithm);
  bindCustomSources(input.sources, loaded.flow);
  if (options.output.empty()) options.output = loaded.folder / "results";
  input.ranks.onFirst([&] { checkOutputs(loaded, options); });
  printWarnings(loaded);
  runCase(std::move(loaded), options);
}

}  // namespace spindrift

#include <fmt/format.h>

#include "case/reader/load_case.hpp"
#include "cli/case_files.hpp"
#include "cli/commands.hpp"
#include "io/results/files.hpp"
#include "openfoam/export/export_case.hpp"

namespace spindrift {

namespace fs = std::filesystem;

void importCommand(const CaseOptions& input, const fs::path& output, bool overwrite) {
  const Location where{output.string()};
  if (fs::exists(output) && (!overwrite || fs::is_directory(output))) {
    throw InputError(where, "this exists",
                     {"add --overwrite to replace a file, or choose another --output"});
  }
  const fs::path folder = fs::absolute(output).parent_path();
  const Case loaded = importCase(input.path, input.overrides, folder);
  protectInputs(loaded, {output}, "--output");
  protectResults(output, "--output");
  printWarnings(loaded);
  createFolder(folder);
  writeFile(output, loaded.yaml);
  fmt::print("wrote {}\n", output.string());
}

void exportCommand(const fs::path& results, std::optional<double> time, const fs::path& output) {
  protectResults(output, "--openfoam");
  const Exported exported = exportCase(results, time, output);
  for (const Problem& warning : exported.warnings) printWarning(warning);
  fmt::print("wrote {}, which {} continues from time {}\n", output.string(), exported.application,
             exported.time);
}

}  // namespace spindrift

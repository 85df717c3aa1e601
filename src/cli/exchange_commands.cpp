#include <fmt/format.h>

#include <fstream>

#include "cli/case_files.hpp"
#include "cli/commands.hpp"
#include "exporter/export_case.hpp"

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
  protectInputs(loaded, output, "--output");
  printWarnings(loaded);
  std::error_code failure;
  fs::create_directories(folder, failure);
  std::ofstream file(output);
  file << loaded.yaml << std::flush;
  if (!file)
    throw InputError(where, "cannot write the case: " + std::generic_category().message(errno));
  fmt::print("wrote {}\n", output.string());
}

void exportCommand(const fs::path& results, std::optional<double> time, const fs::path& output) {
  const Exported exported = exportCase(results, time, output);
  for (const Problem& warning : exported.warnings)
    fmt::print(stderr, "{}\n", describe(warning, "warning"));
  fmt::print("wrote {}, which {} continues from time {}\n", output.string(), exported.application,
             exported.time);
}

}  // namespace spindrift

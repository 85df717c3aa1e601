#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "document/document.hpp"

namespace spindrift::foam {

/// An OpenFOAM case folder, as the YAML case that means the same.
struct Translation {
  config::Node
      document;  ///< Each value is placed where the folder gives it. Paths are from the folder.
  std::vector<std::string> notes;  ///< The choices that were made, a line each.
  std::vector<Problem> warnings;
  std::vector<std::filesystem::path> inputs;
};

struct TranslationOptions {
  bool meshOnly = false;
  std::string dialect = {};      ///< com or org. If empty, the files tell.
  std::string application = {};  ///< In place of the controlDict's.
};

bool isCaseFolder(const std::filesystem::path& folder);

/// Throws one InputError with everything that is wrong or not supported.
Translation translateCase(const std::filesystem::path& path,
                          const TranslationOptions& options = {});

}  // namespace spindrift::foam

#pragma once

#include <filesystem>
#include <string_view>

#include "case/case.hpp"

namespace spindrift {

void printWarnings(const Case& loaded);

/// Throws InputError if writing a target would change the case file or its mesh: if it is one of
/// them by any name, holds one, or lies in the mesh's folder. `option` is the flag that chose it.
void protectInputs(const Case& loaded, const std::vector<std::filesystem::path>& targets,
                   std::string_view option);

/// Throws InputError if `target` is part of any run's results.
void protectResults(const std::filesystem::path& target, std::string_view option);

/// The same, and also if it is a file that an earlier use of this option cannot have written: one
/// that is not empty, and lacks `mark` near its start.
void protectOtherFiles(const std::filesystem::path& target, std::string_view option,
                       std::string_view mark);

}  // namespace spindrift

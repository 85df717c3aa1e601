#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <stdexcept>
#include <string_view>

namespace spindrift {

/// Ends the name of a file that is still being written.
inline constexpr std::string_view partialSuffix = ".partial";

/// "cannot write FILE", with the reason that errno gives.
std::runtime_error writeFailure(const std::filesystem::path& file);

void createFolder(const std::filesystem::path& folder);

/// Has `write` fill a file of a temporary name, then renames that over `file`. After a failure
/// `file` is as it was.
void replaceFile(const std::filesystem::path& file,
                 const std::function<void(const std::filesystem::path&)>& write);

/// replaceFile through a stream.
void writeFile(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);
void writeFile(const std::filesystem::path& file, std::string_view text);

}  // namespace spindrift

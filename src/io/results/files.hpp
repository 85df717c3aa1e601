#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <stdexcept>
#include <string_view>

#include "parallel/mpi/communicator.hpp"

namespace spindrift {

/// Ends the name of a file that is still being written.
inline constexpr std::string_view partialSuffix = ".partial";

/// "cannot write FILE", with the reason that errno gives.
std::runtime_error writeFailure(const std::filesystem::path& file);

void createFolder(const std::filesystem::path& folder);

/// Returns once the file would outlast a power failure.
void forceToDisk(const std::filesystem::path& file);

/// Returns once the file's name, as a rename has left it, would outlast a power failure.
void syncFolderOf(const std::filesystem::path& file);

/// The file's name while it is being written.
std::filesystem::path partialOf(std::filesystem::path file);

/// Has `write` fill that partial file, and removes it if that fails. On several ranks, `write` ends
/// when all have written, and fails on all or none.
void draftFile(const std::filesystem::path& file,
               const std::function<void(const std::filesystem::path&)>& write,
               const Communicator& ranks = {});

/// Renames a draft over its file, so that it outlasts a power failure.
void publish(const std::filesystem::path& file);

/// Drafts a file, and renames the draft over it. After a failure `file` is as it was.
void replaceFile(const std::filesystem::path& file,
                 const std::function<void(const std::filesystem::path&)>& write,
                 const Communicator& ranks = {});

/// replaceFile, with each rank putting its own parts in place.
void writeInParts(const std::filesystem::path& file, const Communicator& ranks,
                  const std::function<void(const mpi::PutBytes&)>& write);

/// replaceFile through a stream.
void writeFile(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);
void writeFile(const std::filesystem::path& file, std::string_view text);

}  // namespace spindrift

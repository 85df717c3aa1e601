#include "results/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace spindrift {

namespace fs = std::filesystem;

std::runtime_error writeFailure(const fs::path& file) {
  const std::string reason = errno == 0 ? "" : ": " + std::generic_category().message(errno);
  const fs::path name = file.extension() == partialSuffix ? file.parent_path() / file.stem() : file;
  return std::runtime_error(fmt::format("cannot write {}{}", name.string(), reason));
}

void createFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot create the folder {}: {}", folder.string(), error.message()));
  }
}

void replaceFile(const fs::path& file, const std::function<void(const fs::path&)>& write) {
  const fs::path partial = fs::path(file).concat(partialSuffix);
  std::error_code error;
  try {
    errno = 0;
    write(partial);
    fs::rename(partial, file, error);
    errno = error.value();
    if (error) throw writeFailure(file);
  } catch (...) {
    fs::remove(partial, error);
    throw;
  }
}

void writeFile(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  replaceFile(file, [&](const fs::path& partial) {
    std::ofstream stream(partial, std::ios::binary);
    if (!stream) throw writeFailure(file);
    write(stream);
    stream.close();
    if (!stream) throw writeFailure(file);
  });
}

void writeFile(const fs::path& file, std::string_view text) {
  writeFile(file, [&](std::ostream& stream) { stream << text; });
}

}  // namespace spindrift

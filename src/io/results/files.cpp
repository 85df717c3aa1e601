#include "io/results/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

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

void forceToDisk(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  const int error = descriptor >= 0 && fdatasync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  errno = error;
  if (error != 0) throw writeFailure(file);
}

// Some file systems cannot sync a folder, and say so with EINVAL.
void syncFolderOf(const fs::path& file) {
  const int descriptor = open(fs::absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  errno = error;
  if (error != 0 && error != EINVAL && error != ENOTSUP) throw writeFailure(file);
}

fs::path partialOf(fs::path file) { return file.concat(partialSuffix); }

void draftFile(const fs::path& file, const std::function<void(const fs::path&)>& write,
               const Communicator& ranks) {
  try {
    errno = 0;
    write(partialOf(file));
  } catch (...) {
    std::error_code ignored;
    if (ranks.isFirst()) fs::remove(partialOf(file), ignored);
    throw;
  }
}

void publish(const fs::path& file) {
  replaceFile(file, forceToDisk);
  syncFolderOf(file);
}

void replaceFile(const fs::path& file, const std::function<void(const fs::path&)>& write,
                 const Communicator& ranks) {
  const auto writeAndRename = [&](const fs::path& partial) {
    write(partial);
    ranks.onFirst([&] {
      std::error_code error;
      fs::rename(partial, file, error);
      errno = error.value();
      if (error) throw writeFailure(file);
    });
  };
  draftFile(file, writeAndRename, ranks);
}

void writeInParts(const fs::path& file, const Communicator& ranks,
                  const std::function<void(const mpi::PutBytes&)>& write) {
  if (ranks.alone()) {
    return writeFile(file, [&](std::ostream& out) {
      write([&](std::int64_t position, const void* data, std::size_t bytes) {
        out.seekp(position).write(static_cast<const char*>(data),
                                  static_cast<std::streamsize>(bytes));
      });
    });
  }
  const auto writePartial = [&](const fs::path& partial) {
    const std::string error = mpi::writeFile(partial, write);
    ranks.together([&] {
      if (error.empty()) return;
      throw std::runtime_error(fmt::format("cannot write {}: {}", file.string(), error));
    });
  };
  replaceFile(file, writePartial, ranks);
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

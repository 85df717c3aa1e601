#include "io/input_file.hpp"

#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "core/errors.hpp"

namespace spindrift {
namespace {

// Deflate spends at least two bits on a run of 258 bytes (RFC 1951).
constexpr std::uintmax_t maxCompression = 1032;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) : name_(path), file_(nullptr, gzclose) {
  std::error_code error;
  sizeOnDisk_ = std::filesystem::file_size(path, error);
  if (!error) {
    file_.reset(gzopen(path.c_str(), "rb"));
    if (!file_) error.assign(errno, std::generic_category());
  }
  if (error) throw InputError({name_}, "cannot read the file: " + error.message());
  sizeLimit_ = gzdirect(file_.get()) == 1 ? sizeOnDisk_ : sizeOnDisk_ * maxCompression;
}

std::size_t InputFile::read(char* into, std::size_t size) {
  const std::size_t count = gzfread(into, 1, size, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_OK) return count;
  if (status == Z_ERRNO) {
    throw InputError({name_}, "cannot read the file: " + std::generic_category().message(errno));
  }
  throw InputError(
      {name_},
      status == Z_BUF_ERROR ? "the compressed file is truncated" : "the compressed file is damaged",
      {"copy or write it again"});
}

}  // namespace spindrift

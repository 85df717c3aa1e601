#include "cli/case_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <fstream>
#include <set>

#include "io/results/folder.hpp"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

// A file's device and inode, which links share.
using FileId = std::pair<dev_t, ino_t>;

// Of what a path names after following links, if that exists, and of the folders above it.
struct Lineage {
  explicit Lineage(const fs::path& path) {
    std::error_code missing;
    const fs::path whole = fs::weakly_canonical(fs::absolute(path), missing);
    for (fs::path part = whole; part.has_relative_path(); part = part.parent_path()) {
      struct stat status = {};
      if (stat(part.c_str(), &status) != 0) continue;
      all.insert({status.st_dev, status.st_ino});
      if (part == whole) own = {status.st_dev, status.st_ino};
    }
  }

  bool isWithin(const Lineage& other) const { return other.own && all.count(*other.own) > 0; }

  std::optional<FileId> own;
  std::set<FileId> all;
};

}  // namespace

void printWarnings(const Case& loaded) {
  if (!loaded.mesh.ranks.isFirst()) return;
  for (const std::string& note : loaded.notes) fmt::print("{}\n", note);
  std::fflush(stdout);
  for (const Problem& warning : loaded.warnings) printWarning(warning);
}

void protectInputs(const Case& loaded, const std::vector<fs::path>& targets,
                   std::string_view option) {
  std::vector<fs::path> inputs = {loaded.meshFile};
  if (loaded.file != loaded.folder) inputs.push_back(loaded.file);
  inputs.insert(inputs.end(), loaded.otherInputs.begin(), loaded.otherInputs.end());
  const std::vector<Lineage> written(targets.begin(), targets.end());
  for (const fs::path& input : inputs) {
    if (input.empty()) continue;
    const Lineage read(input);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (!written[i].isWithin(read) && !read.isWithin(written[i])) continue;
      throw InputError({targets[i].string()},
                       fmt::format("writing here could change the input '{}'", input.string()),
                       {fmt::format("choose another place with {}", option)});
    }
  }
}

void protectResults(const fs::path& target, std::string_view option) {
  if (!ResultsFolder::isResult(target)) return;
  throw InputError({target.string()}, "writing here would change the results of a run",
                   {fmt::format("choose another place with {}", option)});
}

void protectOtherFiles(const fs::path& target, std::string_view option, std::string_view mark) {
  if (fs::exists(target) && !fs::is_regular_file(target) && !fs::is_directory(target)) return;
  protectResults(target, option);
  if (!fs::is_regular_file(target) || fs::is_empty(target)) return;
  std::string start(std::max<std::size_t>(2 * mark.size(), 40), '\0');
  std::ifstream(target).read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start.find(mark) != std::string::npos) return;
  throw InputError({target.string()}, "this file exists, and is no earlier output of this kind",
                   {fmt::format("remove it, or choose another place with {}", option)});
}

}  // namespace spindrift

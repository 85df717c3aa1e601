#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string_view>
#include <system_error>

#include "cli/commands.hpp"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

constexpr Choice<std::string_view> templates[] = {
#include "case_templates.inc"
};

// Mode "x" fails if the name is taken, even by a dangling link or a moment ago.
void writeNewFile(const fs::path& file, std::string_view text) {
  std::FILE* const stream = std::fopen(file.c_str(), "wx");
  if (stream == nullptr && errno == EEXIST) {
    throw InputError({file.string()}, "this file exists, and new never replaces one",
                     {"choose another folder"});
  }
  if (stream == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + file.string());
  }
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (std::fclose(stream) == 0 && written) return;
  const int cause = errno;
  fs::remove(file);
  throw std::system_error(cause, std::generic_category(), "cannot write " + file.string());
}

}  // namespace

std::vector<std::string> templateNames() {
  std::vector<std::string> names;
  for (const auto& entry : templates) names.emplace_back(entry.name);
  return names;
}

void newCommand(const std::string& name, const fs::path& folder) {
  const auto* const found = std::find_if(std::begin(templates), std::end(templates),
                                         [&name](const auto& entry) { return entry.name == name; });
  if (found == std::end(templates)) {
    Problem problem{Location{}, fmt::format("there is no template '{}'", name)};
    throw InputError({problem.choices(name, "templates", templateNames())});
  }
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError({folder.string()}, "this is a file, not a folder", {"choose another name"});
  }
  fs::create_directories(folder);
  writeNewFile(folder / "case.yaml", found->value);
  fmt::print("wrote {}: edit it, or give its folder to spindrift run\n",
             (folder / "case.yaml").string());
}

}  // namespace spindrift

#include "run/profile_report.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/core/text.hpp"

namespace spindrift {
namespace {

nlohmann::json toJson(const std::map<std::string, Profile::Entry>& entries) {
  nlohmann::json table = nlohmann::json::object();
  for (const auto& [label, entry] : entries) {
    table[label] = {{"calls", entry.calls}, {"seconds", entry.seconds}};
    if (entry.bytes > 0) table[label]["bytes"] = entry.bytes;
  }
  return table;
}

}  // namespace

std::string tabulateProfile(const Profile& profile, std::int64_t steps, double triadBandwidth) {
  std::vector<std::pair<std::string, Profile::Entry>> kernels(profile.kernels.begin(),
                                                              profile.kernels.end());
  std::sort(kernels.begin(), kernels.end(),
            [](const auto& a, const auto& b) { return a.second.seconds > b.second.seconds; });
  const double perStep = 1 / static_cast<double>(steps);
  std::string table = formatText("{:<34}{:>8}{:>10}{:>8}  of a triad's {:.1f}", "kernel, in a step",
                                 "calls", "ms", "GB/s", triadBandwidth / 1e9);
  for (const auto& [label, entry] : kernels) {
    table += formatText("\n{:<34}{:>8.1f}{:>10.3f}", label,
                        perStep * static_cast<double>(entry.calls), 1e3 * perStep * entry.seconds);
    if (entry.bytes == 0 || entry.calls == 0) continue;
    const double bandwidth = entry.bytes / entry.seconds;
    table += formatText("{:>8.1f}{:>6.0f}%", bandwidth / 1e9, 100 * bandwidth / triadBandwidth);
  }
  return table;
}

void writeProfile(const Profile& profile, std::int64_t steps, double triadBandwidth,
                  const std::filesystem::path& file) {
  const auto perStep = [&](std::int64_t count) {
    return static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(steps, 1));
  };
  const nlohmann::json report = {{"format_version", 1},
                                 {"steps", steps},
                                 {"launches_per_step", perStep(profile.launches)},
                                 {"synchronisations_per_step", perStep(profile.synchronisations)},
                                 {"triad_bytes_per_second", triadBandwidth},
                                 {"kernels", toJson(profile.kernels)},
                                 {"regions", toJson(profile.regions)}};
  std::ofstream stream(file);
  stream << report.dump(2) << '\n' << std::flush;
  if (!stream) throw std::runtime_error("cannot write the profile to " + file.string());
}

}  // namespace spindrift

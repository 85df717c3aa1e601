#include "run/profile_report.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace spindrift {
namespace {

nlohmann::json toJson(const std::map<std::string, Profile::Entry>& entries) {
  nlohmann::json table = nlohmann::json::object();
  for (const auto& [label, entry] : entries) {
    table[label] = {{"calls", entry.calls}, {"seconds", entry.seconds}};
  }
  return table;
}

}  // namespace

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

#pragma once

#include <cstdint>
#include <filesystem>

#include "device/profile.hpp"

namespace spindrift {

/// Writes the profile of `steps` steps as JSON, beside the bandwidth of a triad.
void writeProfile(const Profile& profile, std::int64_t steps, double triadBandwidth,
                  const std::filesystem::path& file);

}  // namespace spindrift

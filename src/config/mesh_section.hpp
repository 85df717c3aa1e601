#pragma once

#include <filesystem>

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// Reads or generates `loaded.mesh`, then scales and maps it. False if it reported an error.
bool readMeshSection(const Entry& entry, Case& loaded);

}  // namespace spindrift::config

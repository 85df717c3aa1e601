#pragma once

#include <filesystem>

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// Reads or generates each rank's `loaded.mesh`, then scales and maps it. False if it reported an
/// error.
bool readMeshSection(const Entry& entry, const Communicator& ranks, Case& loaded);

}  // namespace spindrift::config

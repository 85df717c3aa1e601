#pragma once

#include "config/case.hpp"
#include "config/entry.hpp"

namespace spindrift::config {

/// Throws InputError if a table is wrong, since every formula may rest on it.
Tables readTables(const Entry& section, Case& loaded);

void warnOfUnusedTables(const Entry& section, const Tables& tables);

}  // namespace spindrift::config

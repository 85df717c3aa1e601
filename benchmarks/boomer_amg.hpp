#pragma once

#include <optional>

#include "stored_system.hpp"

namespace spindrift {

/// hypre's CG with BoomerAMG, on the host, until the residual's 2-norm has fallen by `reduction`.
/// Nothing if this build has no hypre, or the program was not started by mpirun.
std::optional<Trial> solveWithBoomerAmg(const StoredSystem& system, double reduction,
                                        int aggressiveLevels);

}  // namespace spindrift

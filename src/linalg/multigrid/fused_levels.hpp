#pragma once

// Pairs of a V-cycle's kernels in one launch. A row works out its neighbours' values from the first
// of the pair for itself, which costs a GPU less than a launch unless the level is large.

#include "linalg/multigrid/coarsest_levels.hpp"

namespace spindrift {

/// Whether the following serve for a level. They know of no ghosts.
bool fusesKernels(const MultigridLevel& fine, const LevelTransfer& transfer,
                  const MultigridLevel& coarse);

/// b = scale * r, and spare = two sweeps from zero.
template <class T>
void startAndSweep(const Array<T>& r, double scale, const CycleWeights& weights,
                   const MultigridLevel& level);

/// Starts the coarse level from the residual of the fine one's spare.
void restrictResidual(const MultigridLevel& fine, const LevelTransfer& transfer,
                      const CycleWeights& weights, const MultigridLevel& coarse);

/// x = a sweep from the fine level's spare, corrected by the coarse one's.
void correctAndSweep(const MultigridLevel& fine, const LevelTransfer& transfer,
                     const CycleWeights& weights, const MultigridLevel& coarse);

}  // namespace spindrift

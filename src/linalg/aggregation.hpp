#pragma once

#include <vector>

#include "device/slices.hpp"

namespace spindrift {

/// A matrix's couplings: the strength of an entry is minus its value.
struct WeightedGraph {
  HostGraph graph;
  std::vector<float> strengths;
};

struct Coarsening {
  std::vector<Index> aggregateOfRow;
  std::vector<Index> coarseEntryOfEntry;  ///< -1 for an entry within an aggregate.
  WeightedGraph coarse;
};

/// Pairs rows along strong couplings, then pairs the pairs, `passes` times in all (after Notay
/// 2010). Each pass at least halves the rows, down to one. Ties go by index, so the result repeats.
Coarsening coarsenPairwise(const WeightedGraph& fine, int passes);

}  // namespace spindrift

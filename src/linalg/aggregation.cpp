#include "linalg/aggregation.hpp"

#include <algorithm>
#include <utility>

namespace spindrift {
namespace {

constexpr Index unassigned = -1;

// A coupling under this share of the row's strongest is never paired along.
constexpr float weakShare = 0.25F;

// Couplings within this share of the best count as equal, and the lowest index wins. Regular meshes
// then get regular aggregates, whose coarse matrices keep their runs of columns.
constexpr float equalShare = 0.7F;

struct Candidates {
  Index strongest = unassigned;
  Index partner = unassigned;  // Not yet in an aggregate.
};

Candidates findCandidates(const WeightedGraph& fine, Index row,
                          const std::vector<Index>& aggregates) {
  const HostGraph& graph = fine.graph;
  Candidates found;
  float strongest = 0;
  float strongestFree = 0;
  for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
    const Index column = graph.columns[entry];
    if (column == row) continue;
    if (fine.strengths[entry] > strongest) {
      strongest = fine.strengths[entry];
      found.strongest = column;
    }
    if (aggregates[column] == unassigned) {
      strongestFree = std::max(strongestFree, fine.strengths[entry]);
    }
  }
  const float enough = std::max(weakShare * strongest, equalShare * strongestFree);
  for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
    const Index column = graph.columns[entry];
    if (column == row || aggregates[column] != unassigned || fine.strengths[entry] < enough) {
      continue;
    }
    if (found.partner == unassigned || column < found.partner) found.partner = column;
  }
  return found;
}

// A row with no free partner joins its strongest neighbour. Rows coupled to nothing pair with each
// other, which does no harm and keeps the levels shrinking.
std::vector<Index> matchPairs(const WeightedGraph& fine, Index& count) {
  std::vector<Index> aggregates(fine.graph.rows(), unassigned);
  Index waiting = unassigned;
  count = 0;
  for (Index row = 0; row < fine.graph.rows(); ++row) {
    if (aggregates[row] != unassigned) continue;
    const Candidates found = findCandidates(fine, row, aggregates);
    if (found.partner != unassigned) {
      aggregates[row] = aggregates[found.partner] = count++;
    } else if (found.strongest != unassigned) {
      aggregates[row] = aggregates[found.strongest];
    } else if (waiting != unassigned) {
      aggregates[row] = std::exchange(waiting, unassigned);
    } else {
      aggregates[row] = waiting = count++;
    }
  }
  return aggregates;
}

Coarsening pairOnce(const WeightedGraph& fine) {
  Coarsening result;
  Index count = 0;
  result.aggregateOfRow = matchPairs(fine, count);
  result.coarseEntryOfEntry.assign(fine.graph.columns.size(), -1);

  HostGraph& coarse = result.coarse.graph;
  std::vector<float>& strengths = result.coarse.strengths;
  coarse.offsets.reserve(count + 1);
  coarse.columns.reserve(fine.graph.columns.size());
  strengths.reserve(fine.graph.columns.size());
  const HostGraph members = groupByKey(result.aggregateOfRow, count);
  std::vector<Index> lastEntryOfColumn(count, -1);
  for (Index aggregate = 0; aggregate < count; ++aggregate) {
    for (Index member = members.offsets[aggregate]; member < members.offsets[aggregate + 1];
         ++member) {
      const Index row = members.columns[member];
      for (Index entry = fine.graph.offsets[row]; entry < fine.graph.offsets[row + 1]; ++entry) {
        const Index column = result.aggregateOfRow[fine.graph.columns[entry]];
        if (column == aggregate) continue;
        Index& coarseEntry = lastEntryOfColumn[column];
        if (coarseEntry < coarse.offsets[aggregate]) {
          coarseEntry = static_cast<Index>(coarse.columns.size());
          coarse.columns.push_back(column);
          strengths.push_back(0);
        }
        strengths[coarseEntry] += fine.strengths[entry];
        result.coarseEntryOfEntry[entry] = coarseEntry;
      }
    }
    coarse.offsets.push_back(static_cast<Index>(coarse.columns.size()));
  }
  return result;
}

}  // namespace

Coarsening coarsenPairwise(const WeightedGraph& fine, int passes) {
  Coarsening result = pairOnce(fine);
  for (int pass = 1; pass < passes; ++pass) {
    Coarsening next = pairOnce(result.coarse);
    for (Index& aggregate : result.aggregateOfRow) aggregate = next.aggregateOfRow[aggregate];
    for (Index& entry : result.coarseEntryOfEntry) {
      if (entry >= 0) entry = next.coarseEntryOfEntry[entry];
    }
    result.coarse = std::move(next.coarse);
  }
  return result;
}

}  // namespace spindrift

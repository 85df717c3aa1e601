#include "mesh/partition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "mesh/slab.hpp"

namespace spindrift {
namespace {

struct CellGraph {
  std::vector<GlobalIndex> offsets;
  std::vector<GlobalIndex> columns;
};

// Cells may meet at several faces, and through a periodic face a cell may meet itself.
void dropRepeatsAndLoops(const std::vector<GlobalIndex>& cells, CellGraph& graph) {
  const auto begin = graph.columns.begin();
  auto kept = begin;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto first = begin + graph.offsets[row], last = begin + graph.offsets[row + 1];
    graph.offsets[row] = kept - begin;
    std::sort(first, last);
    const auto end = std::remove(first, std::unique(first, last), cells[row]);
    for (auto column = first; column != end; ++column) *kept++ = *column;
  }
  graph.columns.erase(kept, graph.columns.end());
  graph.offsets.back() = static_cast<GlobalIndex>(graph.columns.size());
}

CellGraph graphOf(const HostMesh& mesh, const MeshJoints& joints) {
  const std::vector<GlobalIndex>& cells = mesh.globalCellIds;
  const GhostPlan& ghosts = joints.remote.ghosts;
  const std::vector<GlobalIndex> ghostCells = ghosts.exchange(cells);
  const auto visitEdges = [&](const auto& visit) {
    const auto visitBothWays = [&](Index a, Index b) {
      visit(a, cells[b]);
      visit(b, cells[a]);
    };
    for (Index face = 0; face < mesh.interiorFaceCount(); ++face) {
      visitBothWays(mesh.owner[face], mesh.neighbour[face]);
    }
    for (const PeriodicPair& pair : joints.periodicPairs) {
      visitBothWays(mesh.owner[pair.face], mesh.owner[pair.partnerFace]);
    }
    for (std::size_t link = 0; link < ghostCells.size(); ++link) {
      visit(ghosts.sent[link], ghostCells[link]);
    }
  };

  CellGraph graph{std::vector<GlobalIndex>(cells.size() + 2), {}};
  visitEdges([&](Index cell, GlobalIndex /*other*/) { ++graph.offsets[cell + 2]; });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  graph.columns.resize(graph.offsets.back());
  visitEdges(
      [&](Index cell, GlobalIndex other) { graph.columns[graph.offsets[cell + 1]++] = other; });
  graph.offsets.pop_back();
  dropRepeatsAndLoops(cells, graph);
  return graph;
}

bool leavesRankEmpty(const Communicator& ranks, const std::vector<int>& rankOfCell) {
  std::vector<GlobalIndex> counts(ranks.size());
  for (const int rank : rankOfCell) ++counts[rank];
  ranks.combine(counts.data(), ranks.size());
  return *std::min_element(counts.begin(), counts.end()) == 0;
}

}  // namespace

void requireCellForEachRank(GlobalIndex cells, const Communicator& ranks, const Location& where) {
  if (ranks.alone() || cells >= ranks.size()) return;
  throw InputError(where,
                   fmt::format("the mesh has {} cells, too few for {} ranks", cells, ranks.size()),
                   {"use fewer ranks: each needs some 20,000 cells to be worth having"});
}

HostMesh partition(HostMesh share, const MeshJoints& joints) {
  std::vector<int> rankOfCell;
  {
    const CellGraph graph = graphOf(share, joints);
    rankOfCell = mpi::partitionGraph(graph.offsets, graph.columns, share.ranks.size());
  }
  if (leavesRankEmpty(share.ranks, rankOfCell)) return share;
  const MeshSlab slab = collect(std::exchange(share, {}));
  return distribute(slab, rankOfCell);
}

}  // namespace spindrift

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "base/core/disjoint_sets.hpp"
#include "mesh/host/checks.hpp"
#include "mesh/host/periodic.hpp"

namespace spindrift {
namespace {

// Each rank has few regions, so all of them can work out how those join up.
void joinAcrossRanks(const GhostPlan& ghosts, std::vector<Index>& regions) {
  const Index count = regions.empty() ? 0 : *std::max_element(regions.begin(), regions.end()) + 1;
  const Blocks blocks = Blocks::ofCounts(ghosts.ranks, count);
  for (Index& region : regions) region += static_cast<Index>(blocks.first());

  const std::vector<Index> behind = ghosts.exchange(regions);
  std::set<std::array<Index, 2>> contacts;
  for (std::size_t i = 0; i < behind.size(); ++i)
    contacts.insert({regions[ghosts.sent[i]], behind[i]});
  DisjointSets sets(blocks.total());
  for (const auto& [a, b] : ghosts.ranks.join(std::vector(contacts.begin(), contacts.end()))) {
    sets.join(a, b);
  }
  const std::vector<Index> labels = sets.labels();
  for (Index& region : regions) region = labels[region];
}

// All that lie on either side of it become one. They stay numbered without gaps.
void joinAcrossInterface(const HostMesh& mesh, const Patch& patch, std::vector<Index>& regions) {
  const Index count = mesh.ranks.largest(*std::max_element(regions.begin(), regions.end())) + 1;
  std::vector<GlobalIndex> faces(count);
  for (const Patch& side : mesh.patches) {
    if (&side != &patch && side.name != patch.partner) continue;
    for (Index face = side.start; face < side.start + side.size; ++face)
      ++faces[regions[mesh.owner[face]]];
  }
  mesh.ranks.combine(faces.data(), count);
  DisjointSets sets(count);
  Index first = -1;
  for (Index i = 0; i < count; ++i) {
    if (faces[i] == 0) continue;
    if (first < 0) first = i;
    sets.join(first, i);
  }
  const std::vector<Index> labels = sets.labels();
  for (Index& region : regions) region = labels[region];
}

}  // namespace

std::vector<Index> labelRegions(const HostMesh& mesh, const MeshGeometry& geometry) {
  const MeshJoints joints = joinFaces(mesh, geometry);
  DisjointSets cells(mesh.cellCount());
  for (Index face = 0; face < mesh.interiorFaceCount(); ++face) {
    cells.join(mesh.owner[face], mesh.neighbour[face]);
  }
  for (const PeriodicPair& pair : joints.periodicPairs) {
    cells.join(mesh.owner[pair.face], mesh.owner[pair.partnerFace]);
  }
  std::vector<Index> regions = cells.labels();
  if (!mesh.ranks.alone()) joinAcrossRanks(joints.remote.ghosts, regions);
  for (const Patch& patch : mesh.patches) {
    if (patch.isInterface() && patch.name < patch.partner)
      joinAcrossInterface(mesh, patch, regions);
  }
  return regions;
}

}  // namespace spindrift

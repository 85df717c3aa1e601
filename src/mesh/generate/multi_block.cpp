#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/core/threads.hpp"
#include "mesh/generate/block_topology.hpp"
#include "mesh/generate/generator.hpp"

namespace spindrift {
namespace {

// Names a point on a block's surface alike from every block that has it. It holds the vertices of
// the corner, edge or face that the point lies in, each with its integer bilinear weight.
using SurfaceKey = std::array<std::pair<Index, GlobalIndex>, 4>;

// Along a collapsed edge or side, all points are its first.
Ijk collapse(const HexBlock& block, Ijk at) {
  for (int axis = 0; axis < 3; ++axis) {
    bool collapsed = true;
    for (int which = 0; which < 4; ++which) {
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      const bool counts = at[u] != (which % 2 == 0 ? block.cells[u] : 0) &&
                          at[v] != (which / 2 == 0 ? block.cells[v] : 0);
      const auto [from, to] = blockEdge(block, axis, which);
      collapsed = collapsed && (!counts || from == to);
    }
    if (collapsed) at[axis] = 0;
  }
  return at;
}

SurfaceKey surfaceKey(const HexBlock& block, const Ijk& at) {
  SurfaceKey key = {};
  std::size_t count = 0;
  forEachIjk({}, {2, 2, 2}, [&](const Ijk& corner) {
    GlobalIndex weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const Index share = corner[axis] == 1 ? at[axis] : block.cells[axis] - at[axis];
      // The cells across an edge or face differ between its blocks, so they must not count.
      weight *= share == block.cells[axis] ? 1 : share;
    }
    if (weight > 0) key[count++] = {cornerVertex(block, corner), weight};
  });
  std::sort(key.begin(), key.end());
  return key;
}

class MultiBlockBuilder {
 public:
  MultiBlockBuilder(const MultiBlockSpec& spec, const LatticeSizes& sizes)
      : blocks_(spec.blocks), topology_(connectBlocks(spec)), mesh_(sizes.startMesh()) {
    for (const HexBlock& block : blocks_) {
      firstCells_.push_back(firstCells_.back() + block.cells[0] * block.cells[1] * block.cells[2]);
    }
    for (int block = 0; block < blockCount(); ++block) addPoints(block, spec.vertices);
  }

  HostMesh finish() {
    for (int block = 0; block < blockCount(); ++block) findCellsBehindSides(block);
    for (int block = 0; block < blockCount(); ++block) addInteriorFaces(block);
    for (const PatchSides& patch : topology_.patches) addPatch(patch);
    for (int block = 0; block < blockCount(); ++block) addToZone(block);
    return std::move(mesh_);
  }

 private:
  int blockCount() const { return static_cast<int>(blocks_.size()); }
  Lattice lattice(int block) const { return {blocks_[block].cells}; }
  Index cell(int block, const Ijk& at) const {
    return firstCells_[block] + lattice(block).cell(at);
  }

  Quad sidePoints(int block, const Ijk& at, int side) const {
    Quad points = lattice(block).sidePoints(at, side);
    for (Index& point : points) point = pointIds_[block][point];
    return points;
  }

  void addFace(Quad points, Index owner) {
    const Index* last = std::unique(points.data(), points.data() + 4);
    mesh_.addFace(FacePoints{points.data(), last[-1] == points[0] ? last - 1 : last}, owner);
  }

  // The first block that has a point places it.
  void addPoints(int block, const std::vector<Vec3>& vertices) {
    const HexBlock& spec = blocks_[block];
    const BlockShape shape(spec, vertices, topology_.curves, topology_.divisions[block]);
    std::vector<Index>& ids = pointIds_.emplace_back();
    const bool isCollapsed = std::set(spec.vertices.begin(), spec.vertices.end()).size() < 8;
    const auto first = static_cast<Index>(mesh_.points.size());
    std::vector<Ijk> placed;
    forEachIjk({}, lattice(block).points(), [&](const Ijk& at) {
      const Index next = first + static_cast<Index>(placed.size());
      ids.push_back(
          mayBeShared(block, at, isCollapsed)
              ? sharedPoints_.emplace(surfaceKey(spec, collapse(spec, at)), next).first->second
              : next);
      if (ids.back() == next) placed.push_back(at);
    });
    mesh_.points.resize(first + placed.size());
    forEachIndex(placed.size(), [&](Index i) { mesh_.points[first + i] = shape.point(placed[i]); });
  }

  // True on a block's edges, and on the sides that touch another block or may be collapsed.
  bool mayBeShared(int block, const Ijk& at, bool isCollapsed) const {
    int sides = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] != 0 && at[axis] != blocks_[block].cells[axis]) continue;
      if (isCollapsed || topology_.across[block][2 * axis + (at[axis] == 0 ? 0 : 1)].block >= 0)
        return true;
      ++sides;
    }
    return sides > 1;
  }

  // The faces between two blocks belong to the earlier, so the later one leaves it its cells.
  void findCellsBehindSides(int block) {
    for (int side = 0; side < 6; ++side) {
      const int other = topology_.across[block][side].block;
      if (other < 0 || other > block) continue;
      lattice(block).forEachCellOn(side, [&](const Ijk& at) {
        cellsBehind_[sorted(sidePoints(block, at, side))] = cell(block, at);
      });
    }
  }

  // In upper-triangular order: by owner, then by neighbour.
  void addInteriorFaces(int block) {
    const Ijk& cells = blocks_[block].cells;
    std::vector<std::pair<Index, int>> neighbours;
    forEachIjk({}, cells, [&](const Ijk& at) {
      neighbours.clear();
      for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        Ijk next = at;
        next[axis] += side % 2 == 0 ? -1 : 1;
        if (next[axis] >= 0 && next[axis] < cells[axis]) {
          if (side % 2 == 1) neighbours.emplace_back(cell(block, next), side);
        } else if (topology_.across[block][side].block > block) {
          neighbours.emplace_back(cellsBehind_.at(sorted(sidePoints(block, at, side))), side);
        }
      }
      std::sort(neighbours.begin(), neighbours.end());
      for (const auto& [neighbour, side] : neighbours) {
        addFace(sidePoints(block, at, side), cell(block, at));
        mesh_.neighbour.push_back(neighbour);
      }
    });
  }

  void addPatch(const PatchSides& spec) {
    Patch patch = spec.patch;
    patch.start = mesh_.faceCount();
    for (const BlockSide& outer : spec.sides) {
      // As in blockMesh, i is the slowest where it runs along the side.
      std::vector<Ijk> cells;
      lattice(outer.block).forEachCellOn(outer.side, [&](const Ijk& at) { cells.push_back(at); });
      if (outer.side >= 2) std::sort(cells.begin(), cells.end());
      for (const Ijk& at : cells)
        addFace(sidePoints(outer.block, at, outer.side), cell(outer.block, at));
    }
    patch.size = mesh_.faceCount() - patch.start;
    mesh_.patches.push_back(patch);
  }

  void addToZone(int block) {
    const std::string& name = blocks_[block].zone;
    if (name.empty()) return;
    std::vector<Zone>& zones = mesh_.cellZones;
    auto zone = std::find_if(zones.begin(), zones.end(),
                             [&](const Zone& known) { return known.name == name; });
    if (zone == zones.end()) zone = zones.insert(zone, {name, {}});
    for (Index member = firstCells_[block]; member < firstCells_[block + 1]; ++member) {
      zone->members.push_back(member);
    }
  }

  const std::vector<HexBlock>& blocks_;
  BlockTopology topology_;
  HostMesh mesh_;
  std::vector<Index> firstCells_ = {0};
  std::vector<std::vector<Index>> pointIds_;  // By block and lattice point.
  std::map<SurfaceKey, Index> sharedPoints_;
  std::map<Quad, Index> cellsBehind_;
};

}  // namespace

HostMesh generateMesh(const MultiBlockSpec& spec) {
  LatticeSizes sizes;
  for (const HexBlock& block : spec.blocks) sizes.add(block.cells, block.where);
  return MultiBlockBuilder(spec, sizes).finish();
}

}  // namespace spindrift

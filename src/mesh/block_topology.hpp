#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "mesh/block_shape.hpp"

namespace spindrift {

using Quad = std::array<Index, 4>;

/// Names a face alike from both sides.
inline Quad sorted(Quad quad) {
  std::sort(quad.begin(), quad.end());
  return quad;
}

struct BlockSide {
  int block = -1;  ///< Negative for none.
  int side = 0;    ///< As Lattice numbers them.
};

struct PatchSides {
  std::string name;
  std::vector<BlockSide> sides;
};

/// How the blocks of a valid description meet: through the vertices they share, never by distance.
struct BlockTopology {
  std::map<VertexPair, Curve> curves;
  std::vector<Divisions> divisions;              ///< By block.
  std::vector<std::array<BlockSide, 6>> across;  ///< By block and side: the side that it touches.
  std::vector<PatchSides> patches;
};

/// Throws InputError if the blocks, edges and patches do not fit together.
BlockTopology connectBlocks(const MultiBlockSpec& spec);

}  // namespace spindrift

#pragma once

#include "mesh/surface/surface_search.hpp"

namespace spindrift {

/// A piece of the edge of a sheet, beyond which there is free space.
struct Rim {
  Triangle line;
  Index solid;
  double gap;  ///< The width of the hole or slot that it bounds, which may be infinite.
};

/// An open edge that meets another surface is no rim, nor is one across a crack. `sizes` has for
/// each solid the widest crack, and the longest piece.
std::vector<Rim> findRims(const SurfaceSearch& search, const std::vector<SurfaceEdge>& edges,
                          const std::vector<double>& sizes, bool isExtruded);

}  // namespace spindrift

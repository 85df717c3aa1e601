#pragma once

#include "device/scratch.hpp"
#include "grid/grid.hpp"

namespace spindrift::fv {

/// The explicit part of S . grad x on each face, |S| (n - Delta d) . (grad x)_f, by the
/// over-relaxed split of Jasak (1996). It is empty where the grid needs no correction.
template <int C>
class NormalCorrection {
 public:
  NormalCorrection(const Grid& grid, const Schemes& schemes, const Block<C>& x,
                   ScratchPool& scratch);

  const Block<C>& operator*() const { return *values_; }

 private:
  ScratchPool::Lease<Block<C>> values_;
};

}  // namespace spindrift::fv

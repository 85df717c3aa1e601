#pragma once

#include "device/scratch.hpp"
#include "grid/grid.hpp"

namespace spindrift::fv {

/// The owner's share of each face's convected value. Boundary faces carry their own value under
/// every scheme.
class ConvectionWeights {
 public:
  ConvectionWeights(const Grid& grid, ConvectionScheme scheme, const Array<double>& flux,
                    ScratchPool& scratch);

  const Array<double>& operator*() const { return weights_; }

 private:
  ScratchPool::Lease<Array<double>> computed_;
  Array<double> weights_;
};

}  // namespace spindrift::fv

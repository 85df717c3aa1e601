#include "fv/convection.hpp"

#include "device/launch.hpp"

namespace spindrift::fv {
namespace {

void upwindWeights(const Grid& grid, const Array<double>& flux, const Array<double>& weights) {
  const Index firstBoundaryFace = grid.sizes.firstBoundaryFace;
  forEachPack(
      "fv::upwind", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        store(weights, faces, load(flux, faces) >= 0.0 ? below(faces, firstBoundaryFace) : Real{});
      });
}

}  // namespace

ConvectionWeights::ConvectionWeights(const Grid& grid, ConvectionScheme scheme,
                                     const Array<double>& flux, ScratchPool& scratch)
    : computed_(scratch.array(scheme == ConvectionScheme::Linear ? 0 : grid.sizes.faces)),
      weights_(*computed_) {
  switch (scheme) {
    case ConvectionScheme::Linear:
      weights_ = grid.weight;
      break;
    case ConvectionScheme::Upwind:
      upwindWeights(grid, flux, weights_);
      break;
  }
}

}  // namespace spindrift::fv

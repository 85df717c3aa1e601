#pragma once

#include "device/scratch.hpp"
#include "fv/terms.hpp"

namespace spindrift::fv {

/// base + scale * field, in the cells, ghosts and boundary faces. The field may be empty.
struct CellDiffusivity {
  double base = 0;
  double scale = 0;
  Block<1> field = {};
};

/// A field, and what carries and spreads it.
template <int C>
struct Transported {
  Block<C> x;
  Block<3 * C> gradient;  ///< May be empty unless Transport::needsGradient.
  Array<double> flux;
  CellDiffusivity diffusivity;
  ConvectionSettings convection;
};

/// div(flux x) - div(diffusivity grad x), with a vector's transposed stress if the schemes ask for
/// it. One kernel prepares the faces, so that the gradients on their two sides are read once.
template <int C>
class Transport {
 public:
  Transport(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
            ScratchPool& scratch);

  static bool needsGradient(const Grid& grid, const Schemes& schemes,
                            const ConvectionSettings& convection) {
    return convection.usesGradient() || hasExplicitFlux(grid, schemes, convection);
  }

  /// Valid while this object lives.
  auto terms() const {
    const bool linear = field_.convection.scheme == ConvectionScheme::Linear;
    const Diffusivity gamma{field_.diffusivity.base,
                            (*diffusivity_).size() > 0 ? *diffusivity_ : Array<double>()};
    return div(field_.flux, linear ? grid_.weight : *weights_, field_.convection.bounded) -
           laplacian<C>(grid_, gamma, {}) + netOutflow<C>(*explicitFlux_);
  }

 private:
  static bool hasExplicitFlux(const Grid& grid, const Schemes& schemes,
                              const ConvectionSettings& convection) {
    return convection.extrapolates() || grid.needsCorrection() ||
           (C == 3 && schemes.transposedStress);
  }

  const Grid& grid_;
  Transported<C> field_;
  ScratchPool::Lease<Array<double>> weights_;
  ScratchPool::Lease<Array<double>> diffusivity_;
  ScratchPool::Lease<Block<C>> explicitFlux_;
};

}  // namespace spindrift::fv

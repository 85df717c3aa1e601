#pragma once

#include "parallel/device/mixed.hpp"
#include "parallel/device/pack.hpp"

namespace spindrift {

/// grad U = S + W, its symmetric and antisymmetric parts.
template <class Number>
struct StrainOf {
  Vec<Number, 9> gradU;

  template <class Gradients>
  SPINDRIFT_INLINE StrainOf(const Gradients& gradients, Index at)
      : gradU(load(gradients, Lanes<1>{at})) {}
  template <class Gradients>
  SPINDRIFT_INLINE StrainOf(const Gradients& gradients, Rows at) : gradU(load(gradients, at)) {}

  SPINDRIFT_INLINE Number trace() const { return gradU[0] + gradU[4] + gradU[8]; }

  /// Of S less its trace.
  SPINDRIFT_INLINE Number deviator(int i, int j) const {
    return 0.5 * (gradU[3 * i + j] + gradU[3 * j + i]) - (i == j ? trace() * (1.0 / 3) : Number{});
  }

  /// 2 dev(S) : dev(S), which times nut is the production of k.
  SPINDRIFT_INLINE Number shearSquared() const {
    Number sum{};
    for (int i = 0; i < 9; ++i) sum += 2.0 * deviator(i / 3, i % 3) * deviator(i / 3, i % 3);
    return sum;
  }

  /// 2 S : S
  SPINDRIFT_INLINE Number rateSquared() const {
    return shearSquared() + 2.0 / 3 * trace() * trace();
  }

  /// The curl. Its square is 2 W : W.
  SPINDRIFT_INLINE Vec<Number, 3> vorticity() const {
    return {gradU[7] - gradU[5], gradU[2] - gradU[6], gradU[3] - gradU[1]};
  }
};

using Strain = StrainOf<double>;
using Strains = StrainOf<Real>;

}  // namespace spindrift

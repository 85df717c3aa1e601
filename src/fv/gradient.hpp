#pragma once

#include "grid/grid.hpp"

namespace spindrift::fv {

/// result(3 c + i) = d x_c / d x_i. A boundary face has its cell's gradient, but for the normal
/// part, which is the face's own. Any scheme but the plain one needs the grid's centres.
/// If there are `offsets`, each face's is taken off the jump from its owner to its neighbour.
template <int C>
void gradient(const Grid& grid, const Block<C>& x, const Block<3 * C>& result,
              const GradientSettings& scheme = {}, const Array<double>& offsets = {});

/// The plain gradients of two scalars, in one pass over the faces.
void gradients(const Grid& grid, const BlockPair& x, const Block<3>& ofFirst,
               const Block<3>& ofSecond);

/// Each component's change over a distance.
template <class Number, int N>
SPINDRIFT_INLINE Vec<Number, N / 3> along(const Vec<Number, N>& slope,
                                          const Vec<Number, 3>& distance) {
  Vec<Number, N / 3> change{};
  for (int i = 0; i < N; ++i) change[i / 3] += distance[i % 3] * slope[i];
  return change;
}

/// S . (grad U^T - 2/3 div U I): what the viscous stress has beyond S . grad U.
template <class Number>
SPINDRIFT_INLINE Vec<Number, 3> transposedPart(const Vec<Number, 9>& gradU,
                                               const Vec<Number, 3>& S) {
  Vec<Number, 3> part = (-2.0 / 3 * (gradU[0] + gradU[4] + gradU[8])) * S;
  for (int i = 0; i < 9; ++i) part[i % 3] += S[i / 3] * gradU[i];
  return part;
}

}  // namespace spindrift::fv

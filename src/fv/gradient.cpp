#include "fv/gradient.hpp"

#include "fv/explicit.hpp"
#include "fv/symmetric_tensor.hpp"

namespace spindrift::fv {
namespace {

template <int C>
using Slopes = Vec<Vec<Real, 3>, C>;

template <int C>
SPINDRIFT_INLINE Vec<Real, 3 * C> flattened(const Slopes<C>& slopes) {
  Vec<Real, 3 * C> value;
  for (int i = 0; i < 3 * C; ++i) value[i] = slopes[i / 3][i % 3];
  return value;
}

// How far a cell's neighbours lie above and below it.
template <int C>
struct Spread {
  Vec<Real, C> up{}, down{};

  SPINDRIFT_INLINE void include(const Vec<Real, C>& rise) {
    for (int c = 0; c < C; ++c) {
      up[c] = larger(up[c], rise[c]);
      down[c] = smaller(down[c], rise[c]);
    }
  }

  SPINDRIFT_INLINE void widen(double coefficient) {
    const Vec<Real, C> margin = (1 / coefficient - 1) * (up - down);
    up += margin;
    down -= margin;
  }
};

struct GradientStencil {
  CellFaces faces;
  Centres centres;
  Block<3> area;
  Array<double> weight, volume;
  Vec3 unsolved;
  Index cellCount;
  Array<double> offsets;

  // Least squares weighs each neighbour by its share in the face's value, times |S| / |d|^2.
  template <GradientMethod Method, int C>
  SPINDRIFT_INLINE Slopes<C> estimate(Rows cells, const Block<C>& x, Spread<C>& spread) const {
    const Vec<Real, C> own = load(x, cells);
    SymmetricTensor fit(unsolved, 1.0 - below(cells, cellCount));
    Slopes<C> sum{};
    for (const Rows slot : faces.slots(cells)) {
      const auto side = faces.side(cells, slot);
      Vec<Real, 3> direction = load(area, side.face);
      const Real sizeSquared = dot(direction, direction);
      auto rise = choose(sizeSquared > 0.0, load(x, side.neighbour) - own, Vec<Real, C>{});
      if (C == 1 && offsets.extent(0) > 0) rise[0] -= side.outward * load(offsets, side.face);
      spread.include(rise);
      Real share = side.neighbourShare(weight);
      if (Method == GradientMethod::LeastSquares) {
        direction =
            side.outward * (load(centres.ofValues, side.neighbour) - load(centres.ofValues, cells));
        share *= sizeSquared > 0.0 ? squareRoot(sizeSquared) / dot(direction, direction) : Real{};
        fit.add(share, direction);
      }
      for (int c = 0; c < C; ++c) sum[c] += (side.outward * share * rise[c]) * direction;
    }
    const Real perVolume = 1.0 / load(volume, cells);
    for (int c = 0; c < C; ++c) {
      sum[c] = Method == GradientMethod::LeastSquares ? fit.solve(sum[c]) : perVolume * sum[c];
    }
    return sum;
  }

  // Scales each component's gradient until no face's value leaves the spread (Barth and Jespersen
  // 1989).
  template <int C>
  SPINDRIFT_INLINE void limit(Rows cells, const Spread<C>& allowed, Slopes<C>& slopes) const {
    Spread<C> reached;
    for (const Rows slot : faces.slots(cells)) {
      const Vec<Real, 3> reach = centres.reach(faces.side(cells, slot));
      Vec<Real, C> rise;
      for (int c = 0; c < C; ++c) rise[c] = dot(slopes[c], reach);
      reached.include(rise);
    }
    const Real one = Real{} + 1.0;
    for (int c = 0; c < C; ++c) {
      const Real up = reached.up[c] > allowed.up[c] ? allowed.up[c] / reached.up[c] : one;
      const Real down = reached.down[c] < allowed.down[c] ? allowed.down[c] / reached.down[c] : one;
      slopes[c] = smaller(up, down) * slopes[c];
    }
  }

  // Takes off only the parts towards the faces that leave the spread. All are cut at once, with the
  // extrapolated step of Pierra (1984), so that the result does not depend on the faces' order.
  SPINDRIFT_INLINE void limitByDirection(Rows cells, Real up, Real down,
                                         Vec<Real, 3>& slope) const {
    constexpr int rounds = 4;
    for (int round = 0; round < rounds; ++round) {
      Vec<Real, 3> sum{};
      Real squares{};
      for (const Rows slot : faces.slots(cells)) {
        const Vec<Real, 3> reach = centres.reach(faces.side(cells, slot));
        const Real rise = dot(slope, reach);
        const Real excess = rise - larger(down, smaller(rise, up));
        const Real cut = excess != 0.0 ? excess / dot(reach, reach) : Real{};
        sum += cut * reach;
        squares += cut * excess;
      }
      slope -= (squares > 0.0 ? squares / dot(sum, sum) : Real{}) * sum;
    }
  }
};

template <int C>
void plainGradient(const Grid& grid, const Block<C>& x, const Block<3 * C>& result) {
  const GaussGradient gauss(grid);
  const Array<double> volume = grid.volume;
  noteFootprint("fv::gradient", gauss, volume, x, result);
  grid.halo.compute(
      "fv::gradient", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        store(result, cells, (1.0 / load(volume, cells)) * flattened(gauss.integral<C>(cells, x)));
      },
      result);
}

template <GradientMethod Method, int C>
void limitedGradient(const Grid& grid, const GradientSettings& scheme, const Block<C>& x,
                     const Array<double>& offsets, const Block<3 * C>& result) {
  const GradientStencil stencil{grid.cellFaces,   grid.centres, grid.area,
                                grid.weight,      grid.volume,  unsolvedDirections(grid),
                                grid.sizes.cells, offsets};
  noteFootprint("fv::limitedGradient", GaussGradient(grid), grid.volume, grid.centres.ofFaces,
                grid.centres.ofValues, x, result);
  grid.halo.compute(
      "fv::limitedGradient", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        Spread<C> spread;
        Slopes<C> slopes = stencil.estimate<Method, C>(cells, x, spread);
        spread.widen(scheme.coefficient);
        if (scheme.limiter == GradientLimiter::Cell) stencil.limit<C>(cells, spread, slopes);
        for (int c = 0; scheme.limiter == GradientLimiter::CellByDirection && c < C; ++c) {
          stencil.limitByDirection(cells, spread.up[c], spread.down[c], slopes[c]);
        }
        store(result, cells, flattened(slopes));
      },
      result);
}

// On a wedge, the mean of a cell's gradient and its neighbour's about the axis.
template <int N>
SPINDRIFT_INLINE Vec<double, N> turnedToFace(const BoundaryFaces& faces, Index b,
                                             const Vec<double, N>& slope) {
  if (!faces.hasWedge()) return slope;
  const WedgeFace wedge = faces.wedge(b);
  return norm(wedge.midPlane) > 0 ? 0.5 * (slope + wedge.rotation()(slope)) : slope;
}

template <int C>
void boundaryGradient(const Grid& grid, const Block<C>& x, const Block<3 * C>& result) {
  const BoundaryFaces faces = grid.boundary;
  forEach(
      "fv::boundaryGradient", faces.count, SPINDRIFT_KERNEL(Index b) {
        const Vec3 normal = load(faces.normal, Lanes<1>{b});
        Vec<double, 3 * C> slope = turnedToFace(faces, b, load(result, Lanes<1>{faces.cell(b)}));
        const Vec<double, C> lacking = faces.normalGradient<C>(b, x) - along(slope, normal);
        for (int i = 0; i < 3 * C; ++i) slope[i] += lacking[i / 3] * normal[i % 3];
        store(result, Lanes<1>{faces.firstValue + b}, slope);
      });
}

}  // namespace

template <int C>
void gradient(const Grid& grid, const Block<C>& x, const Block<3 * C>& result,
              const GradientSettings& scheme, const Array<double>& offsets) {
  if (scheme.isPlain() && offsets.size() == 0) {
    plainGradient<C>(grid, x, result);
  } else if (scheme.method == GradientMethod::Gauss) {
    limitedGradient<GradientMethod::Gauss, C>(grid, scheme, x, offsets, result);
  } else {
    limitedGradient<GradientMethod::LeastSquares, C>(grid, scheme, x, offsets, result);
  }
  boundaryGradient<C>(grid, x, result);
}

void gradients(const Grid& grid, const BlockPair& x, const Block<3>& ofFirst,
               const Block<3>& ofSecond) {
  const GaussGradient gauss(grid);
  const Array<double> volume = grid.volume;
  grid.halo.compute(
      "fv::gradients", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        const Slopes<2> sums = gauss.integral<2>(cells, x);
        const Real perVolume = 1.0 / load(volume, cells);
        store(ofFirst, cells, perVolume * sums[0]);
        store(ofSecond, cells, perVolume * sums[1]);
      },
      ofFirst, ofSecond);
  boundaryGradient<1>(grid, x.first, ofFirst);
  boundaryGradient<1>(grid, x.second, ofSecond);
}

template void gradient<1>(const Grid&, const Block<1>&, const Block<3>&, const GradientSettings&,
                          const Array<double>&);
template void gradient<3>(const Grid&, const Block<3>&, const Block<9>&, const GradientSettings&,
                          const Array<double>&);

}  // namespace spindrift::fv

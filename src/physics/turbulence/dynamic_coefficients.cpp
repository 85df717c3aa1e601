// The localised dynamic procedure of Kim and Menon (1995). With <x> the mean over a cell's faces,
// which filters at twice the width, and D = dev(S):
//   K = (<U . U> - <U> . <U>) / 2
//   Ce = <(nu + nut) (<D : D> - <D> : <D>)> / <K^(3/2) / (2 width)>
//   Ck = <L : M> / (2 <M : M>),    L = <dev(<U U> - <U> <U>)>,  M = <-2 width sqrt(K) <D>>
// Neither may be negative. Tensors keep nine components, so that the halo turns them.

#include "physics/turbulence/dynamic_coefficients.hpp"

namespace spindrift {
namespace {

template <int C>
void testFilter(const Grid& grid, const Block<C>& x, const Block<C>& result) {
  const CellFaces faces = grid.cellFaces;
  const Block<3> area = grid.area;
  const Array<double> weight = grid.weight;
  // Beyond the ghosts and the boundary faces lies padding.
  setToZero(result);
  grid.halo.compute(
      "physics::testFilter", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        const Vec<Real, C> own = load(x, cells);
        Vec<Real, C> rise{};
        Real surface{};
        for (const Rows slot : faces.slots(cells)) {
          const auto side = faces.side(cells, slot);
          const auto S = load(area, side.face);
          const Real size = squareRoot(dot(S, S));
          rise += (size * side.neighbourShare(weight)) * (load(x, side.neighbour) - own);
          surface += size;
        }
        store(result, cells, own + (surface > 0.0 ? 1.0 / surface : Real{}) * rise);
      },
      result);
  extrapolate(grid, result);
}

SPINDRIFT_INLINE Vec<double, 9> deviatorOf(const Strain& strain) {
  Vec<double, 9> D{};
  for (int i = 0; i < 9; ++i) D[i] = strain.deviator(i / 3, i % 3);
  return D;
}

SPINDRIFT_INLINE double testEnergy(double meanSquare, const Vec3& mean) {
  const double K = 0.5 * (meanSquare - dot(mean, mean));
  return K > leastTurbulence ? K : leastTurbulence;
}

/// The first of two values over the second, after filtering both.
void filteredRatio(const ClosureContext& context, const Block<2>& parts,
                   const Array<double>& ratio) {
  const auto lease = context.scratch.block<2>(context.grid.sizes.values);
  const Block<2> mean = *lease;
  testFilter<2>(context.grid, parts, mean);
  forEach(
      "physics::dynamicRatio", static_cast<Index>(ratio.size()), SPINDRIFT_KERNEL(Index at) {
        ratio(at) = mean(at, 0) > 0 && mean(at, 1) > 0 ? mean(at, 0) / mean(at, 1) : 0;
      });
}

}  // namespace

void findDynamicCe(const ClosureContext& context, const Array<double>& Ce) {
  const Grid& grid = context.grid;
  const Index values = grid.sizes.values;
  ScratchPool& scratch = context.scratch;
  const auto first = scratch.block<9>(values), second = scratch.block<9>(values);
  const auto third = scratch.block<2>(values), fourth = scratch.block<2>(values);
  const auto fifth = scratch.block<3>(values);
  const MixedBlock<9> gradU = context.gradU;
  const Block<9> D = *first, meanD = *second;
  const Block<2> pair = *third, meanSquares = *fourth;
  const Block<3> U = context.U, meanU = *fifth;
  const Array<double> nut = context.nut, width = context.width;
  const Viscosity nu = context.nu;

  forEach(
      "physics::resolvedSquares", values, SPINDRIFT_KERNEL(Index i) {
        const Lanes<1> at{i};
        const Vec<double, 9> strain = deviatorOf(Strain(gradU, i));
        store(D, at, strain);
        store(pair, at, {dot(load(U, at), load(U, at)), dot(strain, strain)});
      });
  testFilter<9>(grid, D, meanD);
  testFilter<3>(grid, U, meanU);
  testFilter<2>(grid, pair, meanSquares);
  forEach(
      "physics::testDissipation", values, SPINDRIFT_KERNEL(Index i) {
        const Lanes<1> at{i};
        const double K = testEnergy(meanSquares(i, 0), load(meanU, at));
        store(pair, at,
              {(nu(i) + nut(i)) * (meanSquares(i, 1) - dot(load(meanD, at), load(meanD, at))),
               K * ::sqrt(K) / (2 * positive(width, i))});
      });
  filteredRatio(context, pair, Ce);
}

void findDynamicCk(const ClosureContext& context, const Array<double>& Ck) {
  const Grid& grid = context.grid;
  const Index values = grid.sizes.values;
  ScratchPool& scratch = context.scratch;
  const auto first = scratch.block<9>(values), second = scratch.block<9>(values);
  const auto third = scratch.block<9>(values);
  const auto fourth = scratch.block<3>(values);
  const auto fifth = scratch.block<2>(values);
  // Each filtering moves a tensor on to the array that has fallen free.
  const MixedBlock<9> gradU = context.gradU;
  const Block<9> a = *first, b = *second, c = *third;
  const Block<3> U = context.U, meanU = *fourth;
  const Block<2> pair = *fifth;
  const Array<double> width = context.width;

  forEach(
      "physics::resolvedTensors", values, SPINDRIFT_KERNEL(Index at) {
        for (int i = 0; i < 9; ++i) a(at, i) = U(at, i / 3) * U(at, i % 3);
        store(b, Lanes<1>{at}, deviatorOf(Strain(gradU, at)));
      });
  testFilter<3>(grid, U, meanU);
  testFilter<9>(grid, a, c);
  testFilter<9>(grid, b, a);
  forEach(
      "physics::testStresses", values, SPINDRIFT_KERNEL(Index at) {
        const Vec3 mean = load(meanU, Lanes<1>{at});
        const double meanSquare = c(at, 0) + c(at, 4) + c(at, 8);
        const double scale = -2 * width(at) * ::sqrt(testEnergy(meanSquare, mean));
        for (int i = 0; i < 9; ++i) {
          c(at, i) -= mean[i / 3] * mean[i % 3];
          if (i % 4 == 0) c(at, i) -= (meanSquare - dot(mean, mean)) / 3;
          a(at, i) *= scale;
        }
      });
  extrapolate(grid, a);  // A boundary face has no width.
  testFilter<9>(grid, c, b);
  testFilter<9>(grid, a, c);
  forEach(
      "physics::leastSquaresCk", values, SPINDRIFT_KERNEL(Index at) {
        const Vec<double, 9> L = load(b, Lanes<1>{at}), M = load(c, Lanes<1>{at});
        store(pair, Lanes<1>{at}, {0.5 * dot(L, M), dot(M, M)});
      });
  filteredRatio(context, pair, Ck);
}

}  // namespace spindrift

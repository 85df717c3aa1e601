#include "linalg/multigrid/fused_levels.hpp"

namespace spindrift {
namespace {

// The smallest of the plain kernels then moves 12 MB, which takes a fast card as long as a launch.
constexpr Index mostRowsToFuse = 1 << 20;

template <class T>
struct FirstSweep {
  Array<T> r;
  T scale;
  Array<float> inverseDiagonal;
  float weight;
};

template <class T, class Row>
SPINDRIFT_INLINE float load(const FirstSweep<T>& x, Row at) {
  return x.weight * load(x.inverseDiagonal, at) * static_cast<float>(x.scale * load(x.r, at));
}

struct Corrected {
  Array<float> x, correction;
  Array<Index> aggregateOfRow;
  float weight;
};

// Padding belongs to no aggregate, and stays zero.
template <class Row>
SPINDRIFT_INLINE float load(const Corrected& x, Row at) {
  const Index row = indexOf(at);
  if (row >= static_cast<Index>(x.aggregateOfRow.extent(0))) return 0;
  return x.x(row) + x.weight * x.correction(x.aggregateOfRow(row));
}

}  // namespace

bool fusesKernels(const MultigridLevel& fine, const LevelTransfer& transfer,
                  const MultigridLevel& coarse) {
  const auto isAlone = [](const Halo& halo) {
    return halo.size() == 0 && halo.plan().neighbours.empty();
  };
  return !runsOnHost && fine.pattern.rows() <= mostRowsToFuse && !transfer.gather &&
         isAlone(fine.pattern.halo()) && isAlone(coarse.pattern.halo());
}

template <class T>
void startAndSweep(const Array<T>& r, double scale, const CycleWeights& weights,
                   const MultigridLevel& level) {
  const FirstSweep<T> x{r, static_cast<T>(scale), level.inverseDiagonal, weights.gentle};
  const LevelMatrix A = level.matrix;
  const Array<float> b = level.b, next = level.spare;
  const float weight = weights.strong;
  noteFootprint("linalg::amg::startAndSweep", A, r, x.inverseDiagonal, b, next);
  forEachPack<1>(
      "linalg::amg::startAndSweep", level.pattern.paddedRows(), SPINDRIFT_KERNEL(Lanes<1> row) {
        store(b, row, static_cast<float>(x.scale * load(x.r, row)));
        store(next, row, A.swept(row, b, x, weight));
      });
}

template void startAndSweep(const Array<float>&, double, const CycleWeights&,
                            const MultigridLevel&);
template void startAndSweep(const Array<double>&, double, const CycleWeights&,
                            const MultigridLevel&);

void restrictResidual(const MultigridLevel& fine, const LevelTransfer& transfer,
                      const CycleWeights& weights, const MultigridLevel& coarse) {
  const LevelMatrix A = fine.matrix;
  const IndexLists members = transfer.rowsOfAggregate;
  const Array<float> b = fine.b, x = fine.spare, coarseB = coarse.b, coarseX = coarse.x;
  const Array<float> inverseDiagonal = coarse.inverseDiagonal;
  const float weight = weights.gentle;
  noteFootprint("linalg::amg::restrictResidual", A, b, x, members.items);
  forEach(
      "linalg::amg::restrictResidual", coarse.pattern.rows(), SPINDRIFT_KERNEL(Index aggregate) {
        float source = 0;
        for (Index i = members.offsets(aggregate); i < members.offsets(aggregate + 1); ++i) {
          const Lanes<1> row{members.items(i)};
          source += load(b, row) - A.product(row, x);
        }
        coarseB(aggregate) = source;
        coarseX(aggregate) = weight * inverseDiagonal(aggregate) * source;
      });
}

void correctAndSweep(const MultigridLevel& fine, const LevelTransfer& transfer,
                     const CycleWeights& weights, const MultigridLevel& coarse) {
  const Corrected x{fine.spare, coarse.spare, transfer.aggregateOfRow, weights.correction};
  const LevelMatrix A = fine.matrix;
  const Array<float> b = fine.b, next = fine.x;
  const float weight = weights.strong;
  noteFootprint("linalg::amg::correctAndSweep", A, b, x.x, x.aggregateOfRow, next);
  forEachPack<1>(
      "linalg::amg::correctAndSweep", fine.pattern.paddedRows(),
      SPINDRIFT_KERNEL(Lanes<1> row) { store(next, row, A.swept(row, b, x, weight)); });
}

}  // namespace spindrift

#include "linalg/krylov/projection.hpp"

#include "linalg/system/convergence.hpp"

namespace spindrift {
namespace {

// Row i holds d_i . r, and then d_i . A d_j up to j = i.
SPINDRIFT_INLINE constexpr int rowOfDots(int i) { return i * (i + 3) / 2; }

// By L D L^T, into the first dots. A change that the others all but span is left out.
SPINDRIFT_INLINE void solveForWeights(const Array<double>& dots, int count) {
  double factor[mostProjected][mostProjected] = {}, pivot[mostProjected] = {};
  double weights[mostProjected] = {};
  for (int i = 0; i < count; ++i) {
    const double own = dots(rowOfDots(i) + 1 + i);
    pivot[i] = own;
    weights[i] = dots(rowOfDots(i));
    for (int j = 0; j < i; ++j) {
      double rest = dots(rowOfDots(i) + 1 + j);
      for (int k = 0; k < j; ++k) rest -= factor[i][k] * factor[j][k] * pivot[k];
      factor[i][j] = ratioOrZero(rest, pivot[j]);
      pivot[i] -= factor[i][j] * rest;
      weights[i] -= factor[i][j] * weights[j];
    }
    if (!(pivot[i] > 1e-9 * magnitude(own))) pivot[i] = 0;
  }
  for (int i = count - 1; i >= 0; --i) {
    weights[i] = ratioOrZero(weights[i], pivot[i]);
    for (int j = i + 1; j < count; ++j) weights[i] -= factor[j][i] * weights[j];
    dots(i) = weights[i];
  }
}

// Zero beyond those that are known.
template <int K>
SPINDRIFT_INLINE Vec<Real, K> loadChanges(const MixedArray& changes, std::ptrdiff_t size, int known,
                                          Gather<doubleLanes> at) {
  Vec<Real, K> values{};
  for (int i = 0; i < K; ++i) {
    if (i < known)
      values[i] = changes.isSingle()
                      ? convert<double, doubleLanes>(loadFrom(changes.narrow.data() + i * size, at))
                      : loadFrom(changes.wide.data() + i * size, at);
  }
  return values;
}

// For up to K changes, in one pass over the matrix.
template <int K>
void findDots(const Matrix<1>& matrix, const MixedArray& changes, int known, const Array<double>& r,
              const Totals<Projection::dotCount>& dots) {
  const MatrixView<1> A = matrix.view();
  const Index size = matrix.pattern().vectorSize();
  noteFootprint("linalg::projection::dots", A, changes, r);
  dots.reduce<rowOfDots(K)>(
      "linalg::projection::dots", 0, matrix.pattern().paddedRows(),
      SPINDRIFT_KERNEL(Rows rows, Vec<Real, rowOfDots(K)> & out) {
        const Vec<Real, K> own = loadChanges<K>(changes, size, known, {rows.first, nullptr});
        Vec<Real, K> product = load(A.diagonal, rows)[0] * own;
        for (const Rows slot : A.slices.slots(rows))
          product +=
              load(A.offDiagonal, slot) * loadChanges<K>(changes, size, known, A.columns[slot]);
        for (int i = 0; i < K; ++i) {
          out[rowOfDots(i)] = own[i] * load(r, rows);
          for (int j = 0; j <= i; ++j) out[rowOfDots(i) + 1 + j] = product[i] * own[j];
        }
      });
}

}  // namespace

Projection::Projection(const Matrix<1>& matrix, int count)
    : matrix_(matrix),
      count_(count),
      dots_("linalg::projection", matrix.pattern().communicator()) {}

bool Projection::improve(const Array<double>& x, const Array<double>& r) {
  const int known = known_;
  if (known == 0) return false;
  const MixedArray changes = changes_;
  (known <= usualProjected ? findDots<usualProjected> : findDots<mostProjected>)(matrix_, changes,
                                                                                 known, r, dots_);
  const Array<double> dots = dots_.onDevice();
  forEach(
      "linalg::projection::weights", 1,
      SPINDRIFT_KERNEL(Index /*only*/) { solveForWeights(dots, known); });

  const Index size = matrix_.pattern().vectorSize();
  forEachPack(
      "linalg::projection::guess", matrix_.pattern().paddedRows(), SPINDRIFT_KERNEL(Rows rows) {
        Real guess = load(x, rows);
        for (int i = 0; i < known; ++i)
          guess += dots(i) * load(changes, Rows{i * size + rows.first});
        store(x, rows, guess);
      });
  return true;
}

// The oldest change makes room.
void Projection::learn(const Array<double>& before, const Array<double>& x) {
  const Pattern& pattern = matrix_.pattern();
  const Index size = pattern.vectorSize();
  if (known_ == 0)
    changes_ =
        MixedArray("linalg::projection", count_ * size, matrix_.view().offDiagonal.precision());
  const std::ptrdiff_t first = std::ptrdiff_t{next_} * size;
  const MixedArray change = changes_.isSingle()
                                ? MixedArray(Array<float>(changes_.narrow.data() + first, size))
                                : MixedArray(Array<double>(changes_.wide.data() + first, size));
  pattern.halo().compute(
      "linalg::projection::learn", pattern.paddedRows(),
      SPINDRIFT_KERNEL(Rows rows) { store(change, rows, load(x, rows) - load(before, rows)); },
      change);
  next_ = (next_ + 1) % count_;
  known_ = std::min(known_ + 1, count_);
}

}  // namespace spindrift

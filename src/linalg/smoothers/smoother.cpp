// With A = L + D + U, a plain sweep is (D + L)^-1 and a symmetric one (D + U)^-1 D (D + L)^-1.
// Ghosts belong to neither triangle, so a sweep is Jacobi's between ranks.

#include "linalg/smoothers/smoother.hpp"

#include <cmath>
#include <numeric>

#include "linalg/levels/single_preconditioner.hpp"
#include "linalg/smoothers/colouring.hpp"

namespace spindrift {
namespace {

// x = weight D^-1 b
void divideByDiagonal(const MultigridLevel& level, const Array<float>& b, float weight,
                      const Array<float>& x) {
  const Array<float> inverse = level.inverseDiagonal;
  level.pattern.halo().compute<floatLanes>(
      "linalg::smoother::diagonal", level.pattern.paddedRows(),
      SPINDRIFT_KERNEL(FloatRows rows) {
        store(x, rows, weight * load(inverse, rows) * load(b, rows));
      },
      x);
}

// Jacobi sweeps, weighted by the reciprocals of the polynomial's roots. The eigenvalues of D^-1 A
// are at most 2, and a higher degree reaches further down. Degree 1 is Jacobi's, damped by 2/3.
class ChebyshevSmoother final : public Smoother {
 public:
  ChebyshevSmoother(const MultigridLevel& level, int degree)
      : level_(level),
        spare_(allocate<Array<float>>("linalg::smoother", level.pattern.vectorSize())) {
    const double lowest = 2.0 / (1 + degree * degree);
    for (int k = 0; k < degree; ++k) {
      const double angle = M_PI * (k + 0.5) / degree;
      weights_.push_back(static_cast<float>(2 / (2 + lowest + (2 - lowest) * std::cos(angle))));
    }
  }

  void apply(const Array<float>& b, const Array<float>& x, bool /*backward*/) const override {
    Array<float> now = x, next = spare_;
    if (weights_.size() % 2 == 0) std::swap(now, next);
    divideByDiagonal(level_, b, weights_[0], now);
    const LevelMatrix A = level_.matrix;
    const Array<float> inverse = level_.inverseDiagonal;
    for (std::size_t k = 1; k < weights_.size(); ++k, std::swap(now, next)) {
      const float weight = weights_[k];
      level_.pattern.halo().compute<floatLanes>(
          "linalg::smoother::chebyshev", level_.pattern.paddedRows(),
          SPINDRIFT_KERNEL(FloatRows rows) {
            const Float residual = load(b, rows) - A.product(rows, now);
            store(next, rows, load(now, rows) + weight * load(inverse, rows) * residual);
          },
          next);
    }
  }

 private:
  MultigridLevel level_;
  Array<float> spare_;
  std::vector<float> weights_;
};

// By slot: -1 where the column's turn comes before its row's, 1 where after, and otherwise 0.
Array<float> sidesOfDiagonal(const Pattern& pattern, const std::vector<Index>& turns) {
  const std::vector<Index> columns = pattern.columns().unpacked();
  std::vector<float> sides(columns.size());
  visitSlots(toHost(pattern.slices().starts), pattern.rows(), [&](Index row, Index slot) {
    const Index column = columns[slot];
    if (column >= pattern.rows() || turns[column] == turns[row]) return;
    sides[slot] = turns[column] < turns[row] ? -1 : 1;
  });
  return toDevice("linalg::smoother", sides);
}

// Rows of one colour are not coupled, so they take their turn together.
class MulticolourSmoother final : public Smoother {
 public:
  MulticolourSmoother(const MultigridLevel& level, bool symmetric)
      : level_(level), symmetric_(symmetric) {
    const HostGraph colours = colourRows(level.pattern);
    std::vector<Index> turns(level.pattern.rows());
    for (Index colour = 0; colour < colours.rows(); ++colour) {
      for (Index i = colours.offsets[colour]; i < colours.offsets[colour + 1]; ++i) {
        turns[colours.columns[i]] = colour;
      }
    }
    starts_ = colours.offsets;
    rows_ = toDevice("linalg::smoother", colours.columns);
    sides_ = sidesOfDiagonal(level.pattern, turns);
  }

  void apply(const Array<float>& b, const Array<float>& x, bool backward) const override {
    const Index rows = level_.pattern.rows();
    setToZero(Array<float>(x.data() + rows, level_.pattern.paddedRows() - rows));
    if (symmetric_ || !backward) sweep(b, x, -1);
    if (symmetric_ || backward) sweep(symmetric_ ? Array<float>() : b, x, 1);
    level_.pattern.halo().exchange(x);
  }

  // Solves with D and the triangle on this side. An empty b stands for D x.
  void sweep(const Array<float>& b, const Array<float>& x, float side) const {
    const LevelMatrix A = level_.matrix;
    const Array<float> inverse = level_.inverseDiagonal, sides = sides_;
    const Array<Index> rows = rows_;
    for (std::size_t turn = 0; turn + 1 < starts_.size(); ++turn) {
      const std::size_t colour = side < 0 ? turn : starts_.size() - 2 - turn;
      const Index first = starts_[colour];
      forEach(
          "linalg::smoother::colour", starts_[colour + 1] - first, SPINDRIFT_KERNEL(Index i) {
            const Index row = rows(first + i);
            float sum = 0;
            for (const Lanes<1> slot : A.slices.slots(Lanes<1>{row})) {
              if (load(sides, slot) == side)
                sum += load(A.offDiagonal, slot) * load(x, A.columns[slot]);
            }
            x(row) = (b.extent(0) > 0 ? inverse(row) * b(row) : x(row)) -
                     inverse(row) * A.scale(0) * sum;
          });
    }
  }

 private:
  MultigridLevel level_;
  bool symmetric_;
  std::vector<Index> starts_;
  Array<Index> rows_;
  Array<float> sides_;
};

// The triangular solve as a Neumann series (Berger-Vergiat et al. 2021), so that all rows work at
// once:  (D + L)^-1 = sum over k of (-D^-1 L)^k D^-1,  up to k = order.
class TwoStageSmoother final : public Smoother {
 public:
  TwoStageSmoother(const MultigridLevel& level, int order, bool symmetric)
      : level_(level),
        order_(order),
        symmetric_(symmetric),
        start_(allocate<Array<float>>("linalg::smoother", level.pattern.vectorSize())),
        spare_(allocate<Array<float>>("linalg::smoother", level.pattern.vectorSize())) {
    std::vector<Index> turns(level.pattern.rows());
    std::iota(turns.begin(), turns.end(), 0);
    sides_ = sidesOfDiagonal(level.pattern, turns);
  }

  void apply(const Array<float>& b, const Array<float>& x, bool backward) const override {
    divideByDiagonal(level_, b, 1, start_);
    if (symmetric_) {
      sumSeries(x, -1);
      copyOnDevice(x, start_);
    }
    sumSeries(x, symmetric_ || backward ? 1 : -1);
    level_.pattern.halo().exchange(x);
  }

  // By Horner's rule: x = start - D^-1 L x, `order` times over.
  void sumSeries(const Array<float>& x, float side) const {
    const LevelMatrix A = level_.matrix;
    const Array<float> inverse = level_.inverseDiagonal, sides = sides_, start = start_;
    Array<float> now = start;
    for (int left = order_; left > 0; --left) {
      const Array<float> next = left % 2 == 1 ? x : spare_;
      forEachPack<floatLanes>(
          "linalg::smoother::series", level_.pattern.paddedRows(),
          SPINDRIFT_KERNEL(FloatRows rows) {
            Float sum{};
            for (const FloatRows slot : A.slices.slots(rows)) {
              const Float term = load(A.offDiagonal, slot) * load(now, A.columns[slot]);
              sum += load(sides, slot) == side ? term : Float{};
            }
            store(next, rows, load(start, rows) - load(inverse, rows) * A.scale(0) * sum);
          });
      now = next;
    }
  }

 private:
  MultigridLevel level_;
  int order_;
  bool symmetric_;
  Array<float> start_, spare_, sides_;
};

class Smoothing final : public SinglePreconditioner {
 public:
  Smoothing(const Matrix<1>& matrix, Preconditioning kind, int order,
            SinglePreconditioner* original)
      : single_(matrix), smoother_(makeSmoother(single_.level, kind, order)), original_(original) {}

  void refresh() override {
    single_.refresh();
    if (original_ == nullptr) return;
    copyOnDevice(original_->single().level.inverseDiagonal, single_.level.inverseDiagonal);
  }

  SingleMatrix& single() override { return single_; }

  void applySingle(const Array<float>& r, const Array<float>& z) override {
    smoother_->apply(r, z, original_ != nullptr);
  }

 private:
  SingleMatrix single_;
  std::unique_ptr<Smoother> smoother_;
  SinglePreconditioner* original_;
};

}  // namespace

std::unique_ptr<Smoother> makeSmoother(const MultigridLevel& level, Preconditioning kind,
                                       int order) {
  using Kind = Preconditioning;
  if (kind == Kind::GaussSeidel || kind == Kind::SymmetricGaussSeidel)
    return std::make_unique<MulticolourSmoother>(level, kind != Kind::GaussSeidel);
  if (kind == Kind::TwoStage || kind == Kind::SymmetricTwoStage)
    return std::make_unique<TwoStageSmoother>(level, order, kind != Kind::TwoStage);
  return std::make_unique<ChebyshevSmoother>(level, kind == Kind::Diagonal ? 1 : order);
}

std::unique_ptr<SinglePreconditioner> makeSmoothing(const Matrix<1>& matrix, Preconditioning kind,
                                                    int order, SinglePreconditioner* original) {
  return std::make_unique<Smoothing>(matrix, kind, order, original);
}

}  // namespace spindrift

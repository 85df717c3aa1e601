// A direct solve with the separable operator nearest to the matrix, as its preconditioner.

#include <cmath>

#include "base/core/errors.hpp"
#include "linalg/levels/rebuild_policy.hpp"
#include "linalg/levels/single_preconditioner.hpp"
#include "linalg/separable/tensor_poisson.hpp"
#include "linalg/system/residual.hpp"

namespace spindrift {
namespace {

class Direct final : public SinglePreconditioner {
 public:
  Direct(const Matrix<1>& matrix, TensorLayout layout)
      : matrix_(matrix),
        layout_(std::move(layout)),
        poisson_(matrix.pattern().communicator(), layout_.size),
        toSlabs_(matrix.pattern().communicator(), places()),
        byRow_(allocate<Array<float>>("linalg::direct", matrix.pattern().paddedRows())),
        trace_("linalg::trace", matrix.pattern().communicator()) {}

  void refresh() override {
    if (single_) single_->refresh();
    if (policy_.dueAtRefresh()) take(fit().model);
  }

  SeparableFit fit() const { return fitSeparable(matrix_, layout_); }

  void take(Separable model) {
    scale_ = 1 / meanDiagonal(matrix_, trace_);
    model.shift *= scale_;
    for (SeparableAxis& axis : model.axes) {
      for (double& coupling : axis.couplings) coupling *= scale_;
      for (double& loss : axis.ends) loss *= scale_;
    }
    poisson_.setOperator(model);
    policy_.startAfresh();
  }

  SingleMatrix& single() override {
    if (!single_) single_.emplace(matrix_).refresh();
    return *single_;
  }

  void apply(const Array<double>& r, const Array<double>& z, double typicalSize) override {
    solve(r, 1 / typicalSize, z, typicalSize * scale_);
  }

  void applySingle(const Array<float>& r, const Array<float>& z) override {
    solve(r, 1, z, scale_ / single().scale);
  }

  bool isDirect() const override { return true; }
  void review(const SolveReport<1>& report) override { policy_.review(report); }

 private:
  std::vector<Shuffle<float>::Place> places() const {
    std::vector<Shuffle<float>::Place> places(matrix_.pattern().rows());
    for (std::size_t row = 0; row < places.size(); ++row) {
      const auto [i, j, k] = layout_.places[row];
      places[row] = poisson_.placeOf(i, j, k);
    }
    return places;
  }

  template <class T>
  void solve(const Array<T>& r, double scaleOfR, const Array<T>& z, double scaleOfZ) const {
    convertScaled(r, scaleOfR, byRow_);
    toSlabs_.forward(byRow_, poisson_.values());
    poisson_.solve();
    toSlabs_.backward(poisson_.values(), byRow_);
    convertScaled(byRow_, scaleOfZ, Array<T>(z.data(), byRow_.size()));
    matrix_.pattern().halo().exchange(z);
  }

  const Matrix<1>& matrix_;
  TensorLayout layout_;
  TensorPoisson<float> poisson_;
  Shuffle<float> toSlabs_;
  Array<float> byRow_;
  Totals<1> trace_;
  double scale_ = 1;
  RebuildPolicy policy_;
  std::optional<SingleMatrix> single_;  // Only iterations in single precision need it.
};

// The transforms cost four operations a cell for each cell along their edges.
bool transformsAreCheap(const TensorLayout& layout, const Communicator& ranks) {
  const Index edges = layout.size[0] + layout.size[1] + (layout.periodic[2] ? layout.size[2] : 0);
  return edges <= (runsOnHost ? 1000 : 2000) && ranks.size() <= layout.size[2];
}

// A fit that has grown slow is renewed. If it is slow when new, multigrid takes over for good.
class Fastest final : public SinglePreconditioner {
 public:
  Fastest(const Matrix<1>& matrix, const LinearSettings& settings, TensorLayout layout)
      : matrix_(matrix),
        settings_(settings),
        direct_(std::make_unique<Direct>(matrix, std::move(layout))) {}

  void refresh() override {
    const bool wasFresh = std::exchange(fresh_, false);
    if (direct_ && std::exchange(slow_, false)) {
      const std::optional<SeparableFit> fit =
          wasFresh ? std::nullopt : std::optional(direct_->fit());
      if (fit && fit->spread < widestSpread) {
        direct_->take(fit->model);
        fresh_ = true;
      } else {
        direct_.reset();
        multigrid_ = makeMultigrid(matrix_, settings_);
      }
    }
    chosen().refresh();
  }

  SingleMatrix& single() override { return chosen().single(); }
  void apply(const Array<double>& r, const Array<double>& z, double typicalSize) override {
    chosen().apply(r, z, typicalSize);
  }
  void applySingle(const Array<float>& r, const Array<float>& z) override {
    chosen().applySingle(r, z);
  }

  bool isDirect() const override { return chosen().isDirect(); }

  void review(const SolveReport<1>& report) override {
    if (!direct_) return multigrid_->review(report);
    const double decades = std::log10(report.initialResidual[0] / report.finalResidual[0]);
    slow_ = slow_ || report.iterations[0] > multigridIterationsPerDecade * decades + 2;
  }

 private:
  static constexpr double widestSpread = 10;
  static constexpr double multigridIterationsPerDecade = 2.5;

  SinglePreconditioner& chosen() const { return direct_ ? *direct_ : *multigrid_; }

  const Matrix<1>& matrix_;
  LinearSettings settings_;
  std::unique_ptr<Direct> direct_;
  std::unique_ptr<SinglePreconditioner> multigrid_;
  bool slow_ = true;
  bool fresh_ = false;
};

}  // namespace

std::unique_ptr<SinglePreconditioner> makeDirect(const Matrix<1>& matrix,
                                                 const std::vector<Vec3>& centres) {
  std::optional<TensorLayout> layout = findTensorLayout(matrix.pattern(), centres);
  if (!layout) {
    throw InputError({"linear.p.preconditioner"},
                     "direct needs a box of cells in straight rows, at most 4096 along an edge",
                     {"use auto, which takes it where it can"});
  }
  return std::make_unique<Direct>(matrix, std::move(*layout));
}

std::unique_ptr<SinglePreconditioner> makeFastest(const Matrix<1>& matrix,
                                                  const LinearSettings& settings,
                                                  const std::vector<Vec3>& centres) {
  std::optional<TensorLayout> layout = findTensorLayout(matrix.pattern(), centres);
  if (!layout || !transformsAreCheap(*layout, matrix.pattern().communicator()))
    return makeMultigrid(matrix, settings);
  return std::make_unique<Fastest>(matrix, settings, std::move(*layout));
}

}  // namespace spindrift

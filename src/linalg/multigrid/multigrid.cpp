// Algebraic multigrid on plain pairwise aggregates, in single precision: one V-cycle, by default
// with degree-2 Chebyshev smoothing. Aggregates and patterns are kept between solves; only values
// are refreshed. Every level is coupled across the ranks that hold it, and these grow fewer as the
// levels shrink.

#include <utility>

#include "linalg/levels/hierarchy.hpp"
#include "linalg/levels/rebuild_policy.hpp"
#include "linalg/levels/single_preconditioner.hpp"
#include "linalg/multigrid/fused_levels.hpp"
#include "linalg/smoothers/chebyshev.hpp"
#include "linalg/smoothers/smoother.hpp"
#include "parallel/mpi/background.hpp"

namespace spindrift {
namespace {

constexpr ChebyshevWeights chebyshev(0.4, 2);

// The last makes up for the stiffness that softening leaves in a coarse matrix (compare Braess
// 1995).
constexpr CycleWeights cycleWeights{static_cast<float>(chebyshev.gentle),
                                    static_cast<float>(chebyshev.strong), 1.1F};

// Of a matrix that changes slowly: the coarse levels follow each of its first refreshes, and then
// only one in so many.
constexpr int settlingRefreshes = 8, refreshInterval = 4;

void addWithGhosts(const Array<float>& change, const Array<float>& x) {
  forEachPack<floatLanes>(
      "linalg::amg::add", static_cast<Index>(x.size()),
      SPINDRIFT_KERNEL(FloatRows rows) { store(x, rows, load(x, rows) + load(change, rows)); });
}

class Multigrid final : public SinglePreconditioner {
 public:
  Multigrid(const Matrix<1>& matrix, const LinearSettings& settings)
      : settings_(settings),
        single_(matrix),
        levels_{single_.level},
        next_(matrix.pattern().communicator(), settings.rebuild == Rebuild::Background) {}

  void refresh() override {
    if (auto plans = next_.takeIfReady()) {
      dropLevels();
      for (const LevelPlan& plan : *plans) addLevel(plan);
      policy_.startAfresh();
      single_.refresh(true);
    } else {
      const bool due = !next_.isBusy() && policy_.dueAtRefresh();
      single_.refresh(due);
      if (due) rebuild();
    }
    // The cycle stays symmetric and positive whatever the coarse values are.
    const int age = age_++;
    if (settings_.changesSlowly && age > settlingRefreshes && age % refreshInterval != 0) return;
    for (std::size_t i = 0; i < transfers_.size(); ++i) {
      takeValues(levels_[i], transfers_[i], levels_[i + 1]);
    }
    if (coarsest_.size() != levels_.back().pattern.rows())
      coarsest_ = DenseInverse(levels_.back().pattern.rows());
    takeValues(levels_.back(), coarsest_);
    coarsest_.invert(single_.matrix.singular(), 1);
  }

  SingleMatrix& single() override { return single_; }

  void apply(const Array<double>& r, const Array<double>& z, double typicalSize) override {
    if (!smoothers_.empty()) return SinglePreconditioner::apply(r, z, typicalSize);
    cycle(r, 1 / typicalSize, z, typicalSize * single_.scale);
  }

  void applySingle(const Array<float>& r, const Array<float>& z) override {
    if (smoothers_.empty()) return cycle(r, 1, z, 1.0F);
    startLevel(r, 1, 0, levels_.front());
    cycleWithSmoothers(0);
    copyOnDevice(levels_.front().spare, z);
  }

  void review(const SolveReport<1>& report) override { policy_.review(report); }

 private:
  // Each level's iterate alternates between its x and its spare, and ends in the spare.
  template <class T>
  void cycle(const Array<T>& r, double scaleOfR, const Array<T>& z, T scaleOfZ) const {
    const auto [gentle, strong, correction] = cycleWeights;
    const std::size_t coarsest = firstCoarsestLevel(levels_, transfers_);
    for (std::size_t i = 0; i < coarsest; ++i) {
      const MultigridLevel &level = levels_[i], &coarse = levels_[i + 1];
      const bool fuses = fusesKernels(level, transfers_[i], coarse);
      if (i == 0 && fuses) {
        startAndSweep(r, scaleOfR, cycleWeights, level);
      } else {
        if (i == 0) startLevel(r, scaleOfR, gentle, level);
        sweepJacobi(level, level.x, strong, level.spare);
      }
      fuses ? restrictResidual(level, transfers_[i], cycleWeights, coarse)
            : startLevel(level, level.spare, level.x, transfers_[i], gentle, coarse);
    }
    cycleCoarsestLevels(levels_, transfers_, coarsest, coarsest_, cycleWeights);
    for (std::size_t i = coarsest; i-- > 0;) {
      const MultigridLevel &level = levels_[i], &coarse = levels_[i + 1];
      if (fusesKernels(level, transfers_[i], coarse)) {
        correctAndSweep(level, transfers_[i], cycleWeights, coarse);
      } else {
        addCorrection(level, transfers_[i], coarse.spare, correction, level.spare);
        sweepJacobi(level, level.spare, strong, level.x);
      }
      if (i > 0) {
        sweepJacobi(level, level.x, gentle, level.spare, 1.0F, true);
      } else {
        sweepJacobi(level, level.x, gentle, z, scaleOfZ);
      }
    }
  }

  // Sweeps run forwards on the way down and backwards on the way up, so the cycle is symmetric.
  void cycleWithSmoothers(std::size_t i) const {
    const MultigridLevel& level = levels_[i];
    if (i == transfers_.size()) return coarsest_.apply(level.b, level.spare);
    smoothers_[i]->apply(level.b, level.spare, false);
    startLevel(level, level.spare, level.x, transfers_[i], 0, levels_[i + 1]);
    cycleWithSmoothers(i + 1);
    addCorrection(level, transfers_[i], levels_[i + 1].spare, 1, level.spare);
    findResidual(level, level.spare, level.b);
    smoothers_[i]->apply(level.b, level.x, true);
    addWithGhosts(level.x, level.spare);
  }

  void rebuild() {
    if (settings_.rebuild == Rebuild::Background && !transfers_.empty()) {
      return next_.start([finest = downloadLevel(levels_.front())]() mutable {
        std::vector<LevelPlan> plans;
        planLevels(std::move(finest), [&](LevelPlan plan) { plans.push_back(std::move(plan)); });
        return plans;
      });
    }
    dropLevels();
    planLevels(downloadLevel(levels_.front()), [&](const LevelPlan& plan) { addLevel(plan); });
  }

  void dropLevels() {
    levels_.erase(levels_.begin() + 1, levels_.end());
    transfers_.clear();
    smoothers_.clear();
    age_ = 0;
  }

  void addLevel(const LevelPlan& plan) {
    const bool isDefault =
        settings_.smoother == Preconditioning::Auto ||
        (settings_.smoother == Preconditioning::Chebyshev && settings_.order == 2);
    if (!isDefault)
      smoothers_.push_back(makeSmoother(levels_.back(), settings_.smoother, settings_.order));
    transfers_.push_back(plan.uploadTransfer());
    levels_.emplace_back(plan.uploadPattern());
  }

  LinearSettings settings_;
  SingleMatrix single_;
  std::vector<MultigridLevel> levels_;
  std::vector<LevelTransfer> transfers_;
  std::vector<std::unique_ptr<Smoother>> smoothers_;  // None for the default, which is fused.
  DenseInverse coarsest_;
  RebuildPolicy policy_;
  int age_ = 0;  // Of the levels, in refreshes.
  Background<std::vector<LevelPlan>> next_;
};

}  // namespace

std::unique_ptr<SinglePreconditioner> makeMultigrid(const Matrix<1>& matrix,
                                                    const LinearSettings& settings) {
  return std::make_unique<Multigrid>(matrix, settings);
}

}  // namespace spindrift

// Two-stage Jacobi sweeps, in which all rows work at once, as a GPU needs.
// A team takes a tile of consecutive rows. It finds their residual, and then sweeps
//   d += w D^-1 (r - A d)
// a few times within the tile, from its cache. So one launch, and one pass through memory, measures
// an iterate and makes the next. The device sets its own goal, and stands still once it is there.
// The host therefore queues a whole solve before it first waits, and the result does not depend on
// when it looks.

#include <cfloat>

#include "linalg/system/methods.hpp"
#include "linalg/system/residual.hpp"

namespace spindrift {
namespace {
namespace jacobi {

// Undamped, a singular system would keep its chequerboard mode for ever.
constexpr double singularDamping = 0.9;

// Four sweeps within a tile save well over half the launches on a structured mesh. More gain
// little.
constexpr Index tileRows = teamThreads;
constexpr int sweepsInTile = 4;

template <int C>
struct Goal {
  ResidualSize<C> initial;
  Vec<double, C> targetNorm, hopelessNorm;
  int mostIterations;

  SPINDRIFT_INLINE static Goal from(const ResidualSize<C>& size, const Tolerance& tolerance) {
    Goal goal{size, {}, {}, 0};
    const Vec<double, C> norm = pooled<C>(size.norm.components, size.coupled);
    const Vec<double, C> scale = pooled<C>(size.scale.components, size.coupled);
    for (int c = 0; c < C; ++c) {
      const double target = targetResidual(tolerance, norm[c] / scale[c]) * scale[c];
      // A component that starts at its target is not judged again.
      goal.targetNorm[c] = norm[c] <= target ? DBL_MAX : target;
      goal.hopelessNorm[c] = norm[c] <= target ? DBL_MAX : hopelessResidual * scale[c];
    }
    if (!goal.endsAt(size.norm)) goal.mostIterations = tolerance.maxIterations;
    return goal;
  }

  SPINDRIFT_INLINE bool endsAt(const Vec<double, C>& byComponent) const {
    const Vec<double, C> norm = pooled<C>(byComponent.components, initial.coupled);
    bool met = true;
    for (int c = 0; c < C; ++c) {
      if (!(norm[c] < hopelessNorm[c])) return true;
      met = met && norm[c] <= targetNorm[c];
    }
    return met;
  }
};

template <int C>
struct Iterate {
  int number;
  Vec<int, C> iterations;  // Those that each component has needed.
  Vec<double, C> norm;
  bool isLast;
};

// All that the device knows of a solve, so that one copy tells the host. A launch reads what the
// one before it left, and writes to the other of two places.
template <int C>
struct Progress {
  Goal<C> goal;
  Iterate<C> started[2];
  Vec<double, C> measured[2];

  SPINDRIFT_INLINE Iterate<C> measuredBy(int launch) const {
    Iterate<C> iterate = started[launch % 2];
    if (iterate.isLast) return iterate;
    iterate.norm = measured[launch % 2];
    iterate.isLast = goal.endsAt(iterate.norm) || iterate.number >= goal.mostIterations;
    return iterate;
  }

  SPINDRIFT_INLINE Iterate<C> madeBy(int launch) const {
    Iterate<C> iterate = measuredBy(launch);
    if (iterate.isLast) return iterate;
    const Vec<double, C> norm = pooled<C>(iterate.norm.components, goal.initial.coupled);
    for (int c = 0; c < C; ++c) {
      if (iterate.number == 0 || norm[c] > goal.targetNorm[c]) ++iterate.iterations[c];
    }
    ++iterate.number;
    return iterate;
  }
};

template <int C>
struct Sweep {
  using Value = Vec<double, C>;

  MatrixView<C> A;
  Block<C> b, x, next;
  double damping;
  Index rowCount, paddedRows;
  ResidualTotals<C> initial;
  Tolerance tolerance;
  Progress<C>* progress;
  int number;  // Of the launch.

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team, double* norms) const {
    const Iterate<C> iterate = number == 0 ? Iterate<C>{} : progress->madeBy(number - 1);
    if (team.number() == 0) {
      team.share(1, [&](Index /*only*/) {
        if (number == 0) progress->goal = Goal<C>::from(initial.size(), tolerance);
        progress->started[number % 2] = iterate;
      });
    }
    if (!iterate.isLast) sweepTile(team, norms);
  }

  // Without any measure, or any goal.
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    double unused[C] = {};
    sweepTile(team, unused);
  }

  KOKKOS_INLINE_FUNCTION void sweepTile(const Team& team, double* norms) const {
    // Until the last phase, `next` holds the first change, w D^-1 r.
    const Index first = team.number() * tileRows, count = smaller(+tileRows, paddedRows - first);
    auto* const changes = reinterpret_cast<Value*>(team.memory(2 * C * tileRows));
    team.share(count, [&](Index i) {
      const Lanes<1> row{first + i};
      Value residual = load(b, row) - A.product(row, x);
      for (int c = 0; c < C; ++c) {
        residual[c] = below(row, rowCount) * (residual[c] - initial.shift(c));
        norms[c] += magnitude(residual[c]);
      }
      store(next, row, changes[i] = damped(row, residual));
    });
    for (int sweep = 1; sweep < sweepsInTile; ++sweep) {
      const Value* const before = changes + (sweep - 1) % 2 * tileRows;
      team.share(count, [&](Index i) {
        const Lanes<1> row{first + i};
        Value sum{};
        for (const Lanes<1> slot : A.slices.slots(row)) {
          const Index j = A.columns(slot.first) - first;
          if (j >= 0 && j < count) sum += load(A.offDiagonal, slot) * before[j];
        }
        changes[sweep % 2 * tileRows + i] =
            load(next, row) + (1 - damping) * before[i] - damped(row, sum);
      });
    }
    team.share(count, [&](Index i) {
      const Lanes<1> row{first + i};
      store(next, row, load(x, row) + changes[(sweepsInTile - 1) % 2 * tileRows + i]);
    });
  }

  SPINDRIFT_INLINE Value damped(Lanes<1> row, Value value) const {
    for (int c = 0; c < C; ++c) value[c] *= damping / A.diagonal(row.first, c);
    return value;
  }
};

template <int C>
class Method final : public LinearSolver<C> {
 public:
  Method(const Matrix<C>& matrix, ScratchPool& scratch)
      : matrix_(matrix),
        pattern_(matrix.pattern()),
        scratch_(scratch),
        residual_(matrix),
        progress_(allocate<Array<Progress<C>>>("linalg::jacobiProgress", 1)) {}

  SolveReport<C> solve(const Block<C>& b, const Block<C>& x, const Tolerance& tolerance) override {
    const auto spare = scratch_.block<C>(pattern_.vectorSize());
    const bool isMeasured = tolerance.isMeasured || matrix_.singular();
    Sweep<C> sweep{matrix_.view(),
                   b,
                   x,
                   *spare,
                   matrix_.singular() ? singularDamping : 1,
                   pattern_.rows(),
                   pattern_.paddedRows(),
                   isMeasured ? residual_.queue(b, x, {}) : ResidualTotals<C>{},
                   tolerance,
                   progress_.data(),
                   0};
    if (!isMeasured) {
      for (; sweep.number < tolerance.maxIterations;
           ++sweep.number, std::swap(sweep.x, sweep.next)) {
        pattern_.halo().exchange(sweep.x);
        noteFootprint("linalg::jacobi", matrix_.view(), b, x, x);
        forEachTeam("linalg::jacobi", tiles(), 2 * C * tileRows, sweep);
      }
      if (sweep.number % 2 == 1) copyRows(*spare, x);
      return {};
    }

    Progress<C> seen{};
    do {
      for (const int end = sweep.number + launchesAhead(sweep.number); sweep.number < end;
           ++sweep.number, std::swap(sweep.x, sweep.next)) {
        queue(sweep);
      }
      copyToHost(progress_, &seen);
    } while (!seen.measuredBy(sweep.number - 1).isLast);

    const Iterate<C> last = seen.measuredBy(sweep.number - 1);
    if (last.number % 2 == 1) copyRows(*spare, x);
    for (int k = 0; k <= last.number; ++k) noteFootprint("linalg::jacobi", matrix_.view(), b, x, x);
    lastIterations_ = last.number;

    Convergence<C> convergence(seen.goal.initial, tolerance);
    if (!convergence.done()) convergence.record(last.norm, last.iterations);
    return convergence.report();
  }

  void copyRows(const Block<C>& from, const Block<C>& to) const {
    noteFootprint("linalg::jacobi::copy", from, to);
    forEachPack(
        "linalg::jacobi::copy", pattern_.paddedRows(),
        SPINDRIFT_KERNEL(Rows rows) { store(to, rows, load(from, rows)); });
  }

 private:
  Index tiles() const { return std::max((pattern_.paddedRows() + tileRows - 1) / tileRows, 1); }

  // Across ranks the host waits for each launch anyway, and a surplus one would send messages.
  int launchesAhead(int queued) const {
    if (!pattern_.communicator().alone()) return 1;
    return queued == 0 ? lastIterations_ + lastIterations_ / 8 + 2 : queued / 2 + 1;
  }

  void queue(const Sweep<C>& sweep) const {
    if (sweep.number > 0) pattern_.halo().exchange(sweep.x);
    double* const norms = progress_.data()->measured[sweep.number % 2].components;
    sumOverTeams<C>("linalg::jacobi", tiles(), 2 * C * tileRows, sweep, norms);
    const Communicator& ranks = pattern_.communicator();
    if (!ranks.alone()) Totals<C>(norms, ranks).template combine<C>(0);
  }

  const Matrix<C>& matrix_;
  const Pattern& pattern_;
  ScratchPool& scratch_;
  Residual<C> residual_;
  Array<Progress<C>> progress_;
  int lastIterations_ = 0;
};

}  // namespace jacobi
}  // namespace

template <int C>
std::unique_ptr<LinearSolver<C>> makeJacobi(const Matrix<C>& matrix, ScratchPool& scratch) {
  return std::make_unique<jacobi::Method<C>>(matrix, scratch);
}

template std::unique_ptr<LinearSolver<1>> makeJacobi(const Matrix<1>&, ScratchPool&);
template std::unique_ptr<LinearSolver<3>> makeJacobi(const Matrix<3>&, ScratchPool&);

}  // namespace spindrift

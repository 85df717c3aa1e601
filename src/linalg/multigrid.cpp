// Algebraic multigrid on plain pairwise aggregates, in single precision: one V-cycle with degree-2
// Chebyshev smoothing. Aggregates and patterns are kept between solves; only values are refreshed.
// Every level is coupled across the ranks that hold it, and these grow fewer as the levels shrink.

#include <numeric>
#include <utility>

#include "linalg/chebyshev.hpp"
#include "linalg/gathering.hpp"
#include "linalg/methods.hpp"
#include "linalg/multigrid_level.hpp"
#include "linalg/rebuild_policy.hpp"
#include "linalg/residual.hpp"

namespace spindrift {
namespace {

constexpr Index coarsestRows = 32;
constexpr int pairingPasses = 2;
constexpr ChebyshevWeights smoother(0.4, 2);

// Makes up for the stiffness that softening leaves in a coarse matrix (compare Braess 1995).
constexpr float overCorrection = 1.1F;

IndexLists uploadLists(const HostGraph& lists) {
  return {toDevice("linalg::amg::lists", lists.offsets),
          toDevice("linalg::amg::lists", lists.columns)};
}

// A level's couplings on the host, and the slot of each.
struct HostLevel {
  WeightedGraph couplings;
  std::vector<Index> slots;
};

HostLevel downloadLevel(const MultigridLevel& level) {
  Pattern::HostEntries entries = level.pattern.hostEntries();
  HostLevel host{{std::move(entries.graph), {}, level.pattern.halo().plan()},
                 std::move(entries.slots)};
  const std::vector<float> values = toHost(level.matrix.offDiagonal);
  host.couplings.strengths.reserve(host.slots.size());
  for (const Index slot : host.slots) host.couplings.strengths.push_back(-values[slot]);
  return host;
}

// The gathered entries stand in for slots.
HostLevel gatherLevel(const HostLevel& level, const Gathering& gathering) {
  HostLevel gathered{{gathering.graph, gathering.entries.exchange(level.couplings.strengths),
                      gathering.ghosts, level.couplings.pairings},
                     std::vector<Index>(gathering.graph.columns.size())};
  std::iota(gathered.slots.begin(), gathered.slots.end(), 0);
  return gathered;
}

LevelGather uploadGather(const Gathering& gathering, const std::vector<Index>& slots,
                         const std::vector<Index>& aggregateOfRow) {
  const auto receiving = [](const GhostPlan& plan) {
    return allocate<Array<float>>("linalg::amg::gathered", plan.ghostCount());
  };
  return {Halo(0, {}, gathering.rows),
          Halo(0, {}, gathering.entries.renumbered(slots)),
          Halo(0, {}, gathering.rowsBack.renumbered(aggregateOfRow)),
          receiving(gathering.rows),
          receiving(gathering.entries),
          receiving(gathering.rowsBack)};
}

class Multigrid final : public Preconditioner {
 public:
  explicit Multigrid(const Matrix<1>& matrix)
      : matrix_(matrix), trace_("linalg::amg::trace", matrix.pattern().communicator()) {
    levels_.emplace_back(matrix.pattern());
  }

  void refresh() override {
    const bool rebuild = policy_.dueAtRefresh();
    if (rebuild) scale_ = 1 / meanDiagonal(matrix_, trace_);
    takeValues(matrix_, scale_, levels_.front());
    if (rebuild) buildHierarchy();
    for (std::size_t i = 0; i < transfers_.size(); ++i) {
      takeValues(levels_[i], transfers_[i], levels_[i + 1]);
    }
    takeValues(levels_.back(), coarsest_);
    coarsest_.invert(matrix_.singular(), 1);
  }

  void apply(const Array<double>& r, const Array<double>& z, double typicalSize) override {
    const auto gentle = static_cast<float>(smoother.gentle);
    const auto strong = static_cast<float>(smoother.strong);

    // Each level's iterate alternates between its x and its spare, and ends in the spare.
    startLevel(r, 1 / typicalSize, gentle, levels_.front());
    for (std::size_t i = 0; i < transfers_.size(); ++i) {
      const MultigridLevel& level = levels_[i];
      sweepJacobi(level, level.x, strong, level.spare);
      startLevel(level, level.spare, level.x, transfers_[i], gentle, levels_[i + 1]);
    }
    coarsest_.apply(levels_.back().b, levels_.back().spare);
    for (std::size_t i = transfers_.size(); i-- > 0;) {
      const MultigridLevel& level = levels_[i];
      addCorrection(level, transfers_[i], levels_[i + 1].spare, overCorrection, level.spare);
      sweepJacobi(level, level.spare, strong, level.x);
      if (i > 0) {
        sweepJacobi(level, level.x, gentle, level.spare, 1.0F, true);
      } else {
        sweepJacobi(level, level.x, gentle, z, typicalSize * scale_);
      }
    }
  }

  void review(const SolveReport<1>& report) override { policy_.review(report); }

 private:
  // The finest level is always coarsened, which leaves the coarsest without ghosts.
  void buildHierarchy() {
    levels_.erase(levels_.begin() + 1, levels_.end());
    transfers_.clear();
    HostLevel host = downloadLevel(levels_.front());
    Gatherer gatherer(matrix_.pattern().communicator());
    do {
      host = addLevel(std::exchange(host, {}), gatherer);
    } while (levels_.back().pattern.globalRows() > coarsestRows || !gatherer.isOnOneRank());
    coarsest_ = DenseInverse(levels_.back().pattern.rows());
  }

  HostLevel addLevel(HostLevel fine, Gatherer& gatherer) {
    const auto gathering = gatherer.gatherIfThin(fine.couplings.graph, fine.couplings.ghosts);
    std::vector<Index> ownSlots;
    if (gathering) ownSlots = std::exchange(fine, gatherLevel(fine, *gathering)).slots;

    Coarsening coarsening = coarsenPairwise(std::exchange(fine.couplings, {}), pairingPasses);
    HostLevel coarse{std::move(coarsening.coarse), {}};
    const HostGraph& graph = coarse.couplings.graph;

    const SlotAssignment assignment = assignSlots(graph);
    const auto slotCount = static_cast<Index>(assignment.entries.size());
    const Index paddedRows = roundUpToSlice(graph.rows());
    std::vector<Index> columns(slotCount, PackedIndices::any);
    std::vector<float> softening(slotCount);
    coarse.slots.resize(graph.columns.size());
    for (Index slot = 0; slot < slotCount; ++slot) {
      const Index entry = assignment.entries[slot];
      if (entry < 0) continue;
      const Index column = graph.columns[entry];
      columns[slot] = column < graph.rows() ? column : column - graph.rows() + paddedRows;
      softening[slot] = coarsening.softening[entry];
      coarse.slots[entry] = slot;
    }

    std::vector<Index> coarseSlotOfSlot(
        gathering ? fine.slots.size() : levels_.back().pattern.slotCount(), -1);
    for (std::size_t entry = 0; entry < fine.slots.size(); ++entry) {
      const Index coarseEntry = coarsening.coarseEntryOfEntry[entry];
      if (coarseEntry >= 0) coarseSlotOfSlot[fine.slots[entry]] = coarse.slots[coarseEntry];
    }
    transfers_.push_back({toDevice("linalg::amg::aggregates",
                                   gathering ? gathering->rows.sent : coarsening.aggregateOfRow),
                          uploadLists(groupByKey(coarsening.aggregateOfRow, graph.rows())),
                          uploadLists(groupByKey(coarseSlotOfSlot, slotCount)),
                          toDevice("linalg::amg::softening", softening), std::nullopt});
    if (gathering)
      transfers_.back().gather = uploadGather(*gathering, ownSlots, coarsening.aggregateOfRow);
    levels_.emplace_back(Pattern(graph.rows(), assignment.starts, columns,
                                 Halo(paddedRows, {}, coarse.couplings.ghosts)));
    return coarse;
  }

  const Matrix<1>& matrix_;
  Totals<1> trace_;
  double scale_ = 1;  // Brings the values near 1, whatever the case's units.
  std::vector<MultigridLevel> levels_;
  std::vector<LevelTransfer> transfers_;
  DenseInverse coarsest_;
  RebuildPolicy policy_;
};

}  // namespace

std::unique_ptr<Preconditioner> makeMultigrid(const Matrix<1>& matrix) {
  return std::make_unique<Multigrid>(matrix);
}

}  // namespace spindrift

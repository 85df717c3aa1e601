#include "solvers/dns/flow/sweeper.hpp"

namespace spindrift::dns {
namespace {

void grow(Array<double>& array, Index size) {
  if (static_cast<Index>(array.size()) >= size) return;
  array = {};
  array = allocate<Array<double>>("dns::sweepBuffer", size);
}

void packOuterRows(const Sweep& sweep, const SweepPlan& plan, double* outgoing) {
  const Index perEnd = sweep.inputCount * compact::reach;
  forEach(
      "dns::packOuterRows", 2 * perEnd * plan.bundles, SPINDRIFT_KERNEL(Index item) {
        const Index ghost = item / plan.bundles;
        const Index row =
            ghost % compact::reach + (ghost < perEnd ? 0 : sweep.inputRows - compact::reach);
        const double* const field = sweep.inputs[ghost % perEnd / compact::reach];
        putRow(outgoing + item * bundleLines,
               rowAt(field + plan.start(item % plan.bundles) + row * plan.stride));
      });
}

// Moves a batch's lines between a field, where their rows are side by side, and a track, where the
// lines are. A team turns a square in its own memory, so that both sides are read or written in
// runs.
struct TurnSquares {
  static constexpr Index side = 32, pitch = side + 1;  // A column then meets every memory bank.

  SweepPlan plan;
  Batch batch;
  Index rows;
  double* track;
  const double* from;  // The field, on the way in.
  Sweep::Result to;    // On the way out.

  SPINDRIFT_INLINE Index squaresAlong() const { return (rows + side - 1) / side; }

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    double* const square = team.memory(side * pitch);
    const Index firstRow = team.number() % squaresAlong() * side;
    const Index firstLine = team.number() / squaresAlong() * side;
    const auto visit = [&](bool inField, const auto& move) {
      team.share(side * side, [&](Index item) {
        const Index down = inField ? item / side : item % side;
        const Index along = inField ? item % side : item / side;
        const Index line = firstLine + down, row = firstRow + along;
        if (line >= batch.count || row >= rows) return;
        move(square[down * pitch + along],
             inField ? plan.start(batch.first + line) + row : row * plan.scratchStride + line);
      });
    };
    if (from != nullptr) {
      visit(true, [&](double& value, Index at) { value = from[at]; });
      visit(false, [&](const double& value, Index at) { track[at] = value; });
    } else {
      visit(false, [&](double& value, Index at) { value = track[at]; });
      visit(true, [&](const double& value, Index at) {
        to.field[at] = to.keep != 0 ? to.keep * to.field[at] + value : value;
      });
    }
  }

  void run() const {
    if (isProfiling()) addKernelBytes("dns::turn", 2.0 * sizeof(double) * rows * batch.count);
    forEachTeam("dns::turn", squaresAlong() * ((batch.count + side - 1) / side), side * pitch,
                *this);
  }
};

double* turnedTrack(const SweepPlan& plan, int number) {
  return plan.scratch + (Bundle<true>::solveTracks + number) * plan.trackSize;
}

}  // namespace

Sweeper::Sweeper(const Domain& domain) : domain_(domain) {}

Batch Sweeper::batchFrom(Index first, const SweepPlan& plan) {
  if (runsOnHost) return {first, plan.bundles - first, ExecSpace().concurrency()};
  const Index count = std::min(plan.scratchStride, plan.bundles - first);
  return {first, count, count};
}

void Sweeper::turnInputs(const Sweep& sweep, const SweepPlan& plan, const Batch& batch) {
  for (int i = 0; i < sweep.inputCount; ++i)
    TurnSquares{plan, batch, sweep.inputRows, turnedTrack(plan, i), sweep.inputs[i], {}}.run();
}

void Sweeper::turnOutputs(const Sweep& sweep, const SweepPlan& plan, const Batch& batch) {
  for (int i = 0; i < sweep.outputCount; ++i) {
    const Sweep::Result& to = sweep.outputs[i];
    TurnSquares{plan, batch, to.rows, turnedTrack(plan, sweep.inputCount + i), nullptr, to}.run();
  }
}

SweepPlan Sweeper::layOut(int axis, bool staggered) const {
  const int lanes = axis == 0 ? 1 : 0, stack = axis == 2 ? 1 : 2;
  const auto countAlong = [&](int other) {
    return (staggered && other < axis ? domain_.nodes : domain_.cells).count[other];
  };
  const Counts& strides = domain_.nodes.stride;
  const Index across = (countAlong(lanes) + bundleLines - 1) / bundleLines;
  return {across, across * countAlong(stack), strides[lanes], strides[stack], strides[axis], {}, 0,
          0};
}

SweepPlan Sweeper::prepare(const Sweep& sweep) {
  SweepPlan plan = layOut(sweep.axis, sweep.staggered);
  // An odd number of rows keeps the tracks out of each other's cache sets.
  const Index rows = roundUp(domain_.nodes.count[sweep.axis], bundleLines) | 1;
  const int turned = sweep.axis == 0 ? sweep.inputCount + sweep.outputCount : 0;
  const Index tracks = runsOnHost ? ExecSpace().concurrency() * Bundle<true>::tracksOfCpu
                                  : Bundle<true>::solveTracks + turned;
  const Index mostLines = std::max(mostSweepScratch / (tracks * rows), 1);
  const Index batches = (plan.bundles + mostLines - 1) / mostLines;
  plan.scratchStride = runsOnHost ? bundleLines : (plan.bundles + batches - 1) / batches;
  plan.trackSize = rows * plan.scratchStride;
  grow(scratch_, tracks * plan.trackSize);
  plan.scratch = scratch_.data();
  plan.inputs = sweep.inputCount;
  if (isProfiling()) {
    addKernelBytes(sweep.label, 1.0 * sizeof(double) * sweep.transfers * domain_.cellCount());
  }
  if (domain_.mesh.parts[sweep.axis] == 1) return plan;

  const Index ghostCount = sweep.inputCount * compact::reach * plan.lines();
  const Index endCount = sweep.solves * plan.lines();
  grow(outgoing_, 2 * std::max(ghostCount, endCount));
  grow(ghosts_, 2 * ghostCount);
  grow(ends_, 2 * endCount);
  packOuterRows(sweep, plan, outgoing_.data());
  swapWithNeighbours(sweep.axis, ghostCount, ghosts_);
  plan.isCut = true;
  plan.ghosts = ghosts_.data();
  plan.ownEnds = outgoing_.data();
  plan.otherEnds = ends_.data();
  plan.solves = sweep.solves;
  return plan;
}

// Two ranks on a periodic axis are each other's both neighbours, so the order matters.
void Sweeper::swapWithNeighbours(int axis, Index count, const Array<double>& incoming) {
  const BoxMesh& mesh = domain_.mesh;
  sends_.clear();
  receives_.clear();
  for (const int end : {0, 1}) {
    const int place = mesh.place(axis) + 2 * end - 1;
    if (!domain_.lines[axis].periodic && (place < 0 || place == mesh.parts[axis])) continue;
    sends_.push_back({mesh.rankAt(axis, place), end * count, count});
    receives_.insert(receives_.begin(), sends_.back());
  }
  messages_.exchange(outgoing_, sends_, incoming, receives_);
}

}  // namespace spindrift::dns

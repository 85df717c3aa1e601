#include "linalg/smoothers/ainv_factor.hpp"

#include <cmath>
#include <numeric>
#include <queue>

#include "base/core/nested_dissection.hpp"
#include "parallel/device/packed_indices.hpp"

namespace spindrift {
namespace {

struct SparseRows {
  HostGraph graph;
  std::vector<float> values;

  void add(Index column, double value) {
    graph.columns.push_back(column);
    values.push_back(static_cast<float>(value));
  }
  void endRow() { graph.offsets.push_back(static_cast<Index>(values.size())); }

  template <class Visit>
  void visit(Index row, const Visit& visit) const {
    for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
      visit(graph.columns[entry], static_cast<double>(values[entry]));
    }
  }
};

// Makes the unit vectors conjugate, one after another, for a matrix with a unit diagonal:
//   z_i = e_i - sum over j < i of (A_j . z_i / d_j) z_j,   d_i = z_i . A z_i.
// That d cannot be negative (Benzi, Cullum and Tuma 2000), whatever has been dropped.
class Conjugation {
 public:
  Conjugation(const SparseRows& offDiagonal, double dropTolerance)
      : a_(offDiagonal),
        dropTolerance_(dropTolerance),
        z_(a_.graph.rows()),
        heldFor_(z_.size(), -1),
        queuedFor_(z_.size(), -1) {
    for (Index i = 0; i < a_.graph.rows(); ++i) addVector(i);
  }

  SparseRows vectors;
  std::vector<double> pivots;

 private:
  double rowTimesZ(Index row) const {
    double sum = z_[row];
    a_.visit(row, [&](Index column, double value) { sum += value * z_[column]; });
    return sum;
  }

  // An entry of z_i meets the rows next to it. Those between `after` and i are still to come.
  void hold(Index row, Index after, Index i) {
    heldFor_[row] = i;
    held_.push_back(row);
    a_.visit(row, [&](Index next, double /*value*/) {
      if (next <= after || next >= i || queuedFor_[next] == i) return;
      queuedFor_[next] = i;
      waiting_.push(next);
    });
  }

  void addVector(Index i) {
    z_[i] = 1;
    hold(i, -1, i);
    while (!waiting_.empty()) {
      const Index j = waiting_.top();
      waiting_.pop();
      const double factor = rowTimesZ(j) / pivots[j];
      vectors.visit(j, [&](Index row, double value) {
        if (heldFor_[row] != i) {
          if (std::abs(factor * value) < dropTolerance_) return;
          hold(row, j, i);
        }
        z_[row] -= factor * value;
      });
    }
    for (const Index row : held_) {
      if (std::abs(z_[row]) < dropTolerance_) z_[row] = 0;
    }
    double pivot = 0, squares = 0;
    for (const Index row : held_) {
      if (z_[row] == 0) continue;
      vectors.add(row, z_[row]);
      pivot += z_[row] * rowTimesZ(row);
      squares += z_[row] * z_[row];
    }
    vectors.endRow();
    // A singular matrix's last vector may be its null vector.
    pivots.push_back(pivot > 1e-6 * squares ? pivot : squares);
    for (const Index row : held_) z_[row] = 0;
    held_.clear();
  }

  const SparseRows& a_;
  double dropTolerance_;
  std::vector<double> z_;
  std::vector<Index> heldFor_, queuedFor_, held_;
  std::priority_queue<Index, std::vector<Index>, std::greater<>> waiting_;
};

// Rows of a slice that reach their columns by the same offsets get them as runs.
SlicedFactor sliced(const std::vector<Index>& rows, Index rowCount,
                    const std::vector<Index>& columns, const std::vector<float>& values) {
  const HostGraph entries = groupByKey(rows, rowCount);
  HostGraph graph = entries;
  for (Index& entry : graph.columns) entry = columns[entry];
  SlotAssignment slots = assignSlots(graph);
  graph = {};
  std::vector<float> bySlot = tabulate<float>(slots.entries.size(), [&](Index slot) {
    return slots.entries[slot] < 0 ? 0 : values[entries.columns[slots.entries[slot]]];
  });
  for (Index& entry : slots.entries)
    entry = entry < 0 ? PackedIndices::any : columns[entries.columns[entry]];
  return {std::move(slots.starts), std::move(slots.entries), std::move(bySlot)};
}

}  // namespace

InverseFactors factorInverse(const WeightedGraph& couplings, const std::vector<float>& diagonal,
                             const AinvSettings& settings) {
  const HostGraph& graph = couplings.graph;
  const Index count = graph.rows();
  std::vector<Index> rowAt(count), turnOf(count);
  std::iota(rowAt.begin(), rowAt.end(), 0);
  if (settings.ordering == AinvOrdering::NestedDissection)
    rowAt = nestedDissection(graph.offsets, graph.columns);
  for (Index turn = 0; turn < count; ++turn) turnOf[rowAt[turn]] = turn;
  const auto scale = [&](Index row) { return 1 / std::sqrt(static_cast<double>(diagonal[row])); };

  SparseRows scaled;
  for (const Index row : rowAt) {
    for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
      const Index column = graph.columns[entry];
      if (column >= count || column == row) continue;
      scaled.add(turnOf[column], -couplings.strengths[entry] * scale(row) * scale(column));
    }
    scaled.endRow();
  }
  SparseRows vectors;
  std::vector<double> pivots;
  {
    Conjugation conjugation(scaled, settings.dropTolerance);
    vectors = std::move(conjugation.vectors);
    pivots = std::move(conjugation.pivots);
  }
  scaled = {};

  std::vector<Index>& columns = vectors.graph.columns;
  std::vector<float>& values = vectors.values;
  columns.shrink_to_fit();
  values.shrink_to_fit();
  std::vector<Index> rows(values.size());
  for (Index turn = 0; turn < count; ++turn) {
    const double length = std::sqrt(pivots[turn]);
    for (Index entry = vectors.graph.offsets[turn]; entry < vectors.graph.offsets[turn + 1];
         ++entry) {
      rows[entry] = rowAt[turn];
      columns[entry] = rowAt[columns[entry]];
      values[entry] = static_cast<float>(values[entry] * scale(columns[entry]) / length);
    }
  }
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the second is the transpose.
  return {sliced(rows, count, columns, values), sliced(columns, count, rows, values)};
}

}  // namespace spindrift

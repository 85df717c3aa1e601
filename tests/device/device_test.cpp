#include <algorithm>
#include <numeric>
#include <random>

#include "parallel/device/packed_indices.hpp"
#include "parallel/device/scratch.hpp"
#include "parallel/device/slices.hpp"
#include "parallel/halo/halo.hpp"
#include "parallel/halo/reduction.hpp"
#include "support/catch.hpp"

namespace spindrift::test {
namespace {

std::vector<double> countingValues(Index count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 0.0);
  return values;
}

std::vector<double> fetchThrough(const PackedIndices& indices, Index count, Index limit) {
  const Array<double> source = toDevice("test::source", countingValues(limit));
  const auto fetched = allocate<Array<double>>("test::fetched", count);
  forEachPack(
      "test::fetch", count,
      SPINDRIFT_KERNEL(Rows at) { store(fetched, at, load(source, indices[at])); });
  return toHost(fetched);
}

Vec<double, 4> sumAndPeak(const Array<double>& values) {
  const Totals<4> totals("test::totals", {});
  totals.reduce<2, 1>(
      "test::reduce", 1, static_cast<Index>(values.size()),
      SPINDRIFT_KERNEL(Rows at, Vec<Real, 3> & out) {
        out = {load(values, at), below(at, 5), load(values, at)};
      });
  return totals.read();
}

}  // namespace

struct IndexTwice {
  SPINDRIFT_INLINE void operator()(Lanes<1> at, Vec<double, 2>& out) const {
    out = {numbers(at), numbers(at)};
  }
};

TEST_CASE("Packed indices fetch what the plain ones name, and stay in range elsewhere") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const bool mostlyRuns = GENERATE(true, false);
  constexpr Index limit = 20 * sliceWidth;
  std::vector<Index> indices;
  for (int group = 0; group < 200; ++group) {
    const bool run = (random() % 5 == 0) != mostlyRuns;
    const Index start = static_cast<Index>(random() % (limit + sliceWidth)) - sliceWidth;
    for (int lane = 0; lane < sliceWidth; ++lane) {
      const Index index = run ? start + lane : static_cast<Index>(random() % limit);
      const bool unused = index < 0 || index >= limit || random() % 4 == 0;
      indices.push_back(unused ? PackedIndices::any : index);
    }
  }
  const PackedIndices packed("test::indices", indices, limit);
  const std::vector<Index> unpacked = packed.unpacked();
  const std::vector<double> fetched =
      fetchThrough(packed, static_cast<Index>(indices.size()), limit);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    REQUIRE(fetched[i] == unpacked[i]);
    REQUIRE((indices[i] == PackedIndices::any ? unpacked[i] >= 0 && unpacked[i] < limit
                                              : unpacked[i] == indices[i]));
  }
  CHECK((packed.runShare() > 0.5) == (mostlyRuns || sliceWidth == 1));
}

TEST_CASE("Every entry of a graph gets one slot in its own row") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  constexpr Index rows = 101;
  HostGraph graph;
  for (Index row = 0; row < rows; ++row) {
    for (auto left = random() % 7; left > 0; --left) {
      graph.columns.push_back(row + static_cast<Index>(random() % (row < 70 ? 3 : 60)));
    }
    graph.offsets.push_back(static_cast<Index>(graph.columns.size()));
  }
  const SlotAssignment assignment = assignSlots(graph);
  std::vector<int> uses(graph.columns.size());
  visitSlots(assignment.starts, rows, [&](Index row, Index slot) {
    const Index entry = assignment.entries[slot];
    if (entry < 0) return;
    REQUIRE((entry >= graph.offsets[row] && entry < graph.offsets[row + 1]));
    ++uses[entry];
  });
  CHECK(uses == std::vector<int>(uses.size(), 1));
}

TEST_CASE("A stencil's columns become runs even where rows lack some of them") {
  constexpr Index side = 75;
  HostGraph graph;
  for (Index row = 0; row < side * side; ++row) {
    if (row % side < side - 1) graph.columns.push_back(row + 1);
    if (row >= side) graph.columns.push_back(row - side);
    if (row % side > 0) graph.columns.push_back(row - 1);
    if (row + side < side * side) graph.columns.push_back(row + side);
    graph.offsets.push_back(static_cast<Index>(graph.columns.size()));
  }
  std::vector<Index> columns = assignSlots(graph).entries;
  for (Index& entry : columns) entry = entry < 0 ? PackedIndices::any : graph.columns[entry];
  CHECK(PackedIndices("test::columns", columns, side * side).runShare() > 0.99);
}

TEST_CASE("Totals hold sums and then peaks, and leave the others alone") {
  constexpr Index count = 64 * sliceWidth;
  const auto totals = sumAndPeak(toDevice("test::values", countingValues(count)));
  CHECK(totals[0] == 0);
  CHECK(totals[1] == count * (count - 1.0) / 2);
  CHECK(totals[2] == 5);
  CHECK(totals[3] == count - 1);
}

TEST_CASE("A reduction over teams meets every item once") {
  const Index count = GENERATE(0, 1, 3 * teamThreads + 5);
  const auto totals = allocate<Array<double>>("test::totals", 2);
  using Reduction = detail::ReduceOverPacks<1, 1, 1, IndexTwice>;
  const Index items = (count + Reduction::stretch - 1) / Reduction::stretch;
  callDeviceLibrary([&] {
    detail::reduceOverTeams("test::teams", items, Reduction{{}, count}, totals);
  });
  CHECK(toHost(totals) == std::vector{count * (count - 1.0) / 2, count > 0 ? count - 1 : -DBL_MAX});
}

TEST_CASE("An exchange copies each ghost from its source") {
  const Array<double> values = toDevice("test::values", countingValues(7));
  Halo(4, {2, 0, 2}).exchange(values);
  CHECK(toHost(values) == std::vector<double>{0, 1, 2, 3, 2, 0, 2});
}

TEST_CASE("Scratch is never lent twice at once, and a large array's room serves small ones") {
  ScratchPool pool;
  const double* large = (*pool.block<3>(128)).data();
  const auto first = pool.array(128);
  const double* inner = (*pool.array(64)).data();
  const auto second = pool.block<2>(128);
  const auto third = pool.array(128);
  CHECK((*first).data() == large);
  CHECK(inner == large + 128);
  CHECK((*second).data() == inner);
  CHECK(((*third).data() + 128 <= large || (*third).data() >= large + 384));
}

TEST_CASE("Behind a quarter turn, a ghost turns as its kind does") {
  Halo halo(1, {0});
  halo.setTurns({{0, Rotation::about({0, 0, 1}, M_PI / 2)}});
  const auto three = allocate<Block<3>>("test::three", 2);
  const auto six = allocate<Block<6>>("test::six", 2);
  fillFromHost(three, [](Index /*cell*/) { return Vec3{1, 2, 3}; });
  fillFromHost(six, [](Index /*cell*/) { return Vec<double, 6>{1, 2, 3, 4, 5, 6}; });
  const auto ghostOf = [](const std::vector<double>& byComponent) {
    std::vector<double> ghost;
    for (std::size_t i = 1; i < byComponent.size(); i += 2)
      ghost.push_back(std::round(byComponent[i]));
    return ghost;
  };
  halo.exchange(three, six);
  CHECK(ghostOf(toHost(three)) == std::vector<double>{-2, 1, 3});
  CHECK(ghostOf(toHost(six)) == std::vector<double>{4, -2, -5, 1, 3, 6});
  halo.exchangeAs(TensorKind::Scalars, three);
  CHECK(ghostOf(toHost(three)) == std::vector<double>{1, 2, 3});
}

}  // namespace spindrift::test

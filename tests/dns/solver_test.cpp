#include "solvers/dns/flow/solver.hpp"

#include <random>
#include <utility>

#include "dns/boxes.hpp"
#include "support/catch.hpp"

namespace spindrift::test {
namespace {

// Any sizes, with periodic axes and stretched ones between free-slip walls, and white noise.
struct RandomFlow {
  explicit RandomFlow(unsigned seed) : random(seed), domain(randomBox()) {
    settings.fields.resize(3);
    for (int f = 0; f < 3; ++f) {
      for (int axis = 0; axis < 3; ++axis) {
        settings.fields[f].ends[axis] = compact::mirrored(
            domain.lines[axis], f == axis ? LineEnd::Kind::Odd : LineEnd::Kind::Even);
      }
    }
    for (std::size_t i = 0; i < 3 * domain.cellCount(); ++i)
      noise.push_back(std::uniform_real_distribution(-1.0, 1.0)(random));
  }

  BoxMesh randomBox() {
    Ijk cells{};
    std::array<bool, 3> periodic{};
    for (int axis = 0; axis < 3; ++axis) {
      periodic[axis] = random() % 3 > 0;
      cells[axis] =
          periodic[axis] && random() % 6 == 0 ? 1 : (periodic[axis] ? 4 : 8) + random() % 17;
    }
    return unitBox(cells, periodic, random() % 2 * 1.5);
  }

  void start(dns::Solver& solver) const {
    for (int c = 0; c < 3; ++c) domain.fromColumn(noise, c, 3, solver.fields[c]);
    solver.start(true);
  }

  std::vector<double> tabulate(const dns::Fields& vectors) const {
    std::vector<double> values;
    for (int c = 0; c < 3; ++c) domain.toColumn(vectors[c], values, c, 3);
    return values;
  }

  double meanProduct(const std::vector<double>& a, const std::vector<double>& b) const {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Ijk at = domain.mesh.numbers().cellAt(static_cast<GlobalIndex>(i / 3));
      const auto& lines = domain.lines;
      sum += lines[0].shares[at[0]] * lines[1].shares[at[1]] * lines[2].shares[at[2]] * a[i] * b[i];
    }
    return sum;
  }

  std::mt19937 random;
  dns::Domain domain;
  DnsSettings settings;
  std::vector<double> noise;
};

TEST_CASE("the projection is orthogonal, leaves no divergence, and is the same by FFT and GEMM") {
  RandomFlow flow(GENERATE(range(1U, 31U)));
  std::vector<std::vector<double>> results;
  for (const PoissonMethod method : {PoissonMethod::Auto, PoissonMethod::Gemm}) {
    flow.settings.poisson = method;
    dns::Solver solver(flow.domain, flow.settings);
    flow.start(solver);
    CHECK(solver.health().continuityRate < 1e-11);
    const std::vector<double>& U = results.emplace_back(flow.tabulate(solver.fields));
    CHECK(flow.meanProduct(U, U) > 0.5);
    CHECK(flow.meanProduct(U, U) == Approx(flow.meanProduct(U, flow.noise)).epsilon(1e-12));
  }
  CHECK(largestDifference(results[0], results[1]) < 1e-10);
}

TEST_CASE("a step is the same if a GPU takes its lines in batches") {
  RandomFlow flow(GENERATE(range(1U, 6U)));
  const auto stepWith = [&](Index scratch) {
    const Index usual = std::exchange(dns::mostSweepScratch, scratch);
    dns::Solver solver(flow.domain, flow.settings);
    flow.start(solver);
    solver.advance(1e-4);
    dns::mostSweepScratch = usual;
    return flow.tabulate(solver.fields);
  };
  CHECK(largestDifference(stepWith(5000), stepWith(dns::mostSweepScratch)) == 0);
}

TEST_CASE("convection does no work") {
  RandomFlow flow(GENERATE(range(1U, 21U)));
  dns::Solver solver(flow.domain, flow.settings);
  flow.start(solver);
  const dns::Fields rates = flow.domain.newFields("test::rate", 3);
  solver.transport().apply(solver.fields, 0, rates);
  const std::vector<double> rate = flow.tabulate(rates);
  CHECK(flow.meanProduct(rate, rate) > 0.1);
  CHECK(std::abs(flow.meanProduct(flow.tabulate(solver.fields), rate)) < 1e-13);
}

int allocations = 0;

TEST_CASE("a warm step of a direct simulation allocates nothing, and seldom waits") {
  RandomFlow flow(2);
  flow.settings.stepping = GENERATE(Stepping::RungeKutta4, Stepping::AdamsBashforth3);
  dns::Solver solver(flow.domain, flow.settings);
  flow.start(solver);
  solver.advance(1e-3);
  namespace tools = Kokkos::Tools::Experimental;
  tools::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, const char*, const void*, std::uint64_t) { ++allocations; });
  const std::int64_t before = synchronisationCount();
  for (int step = 0; step < 3; ++step) solver.advance(1e-3);
  tools::set_allocate_data_callback(nullptr);
  CHECK(allocations == 0);
  CHECK(synchronisationCount() - before == 3);
}

}  // namespace
}  // namespace spindrift::test

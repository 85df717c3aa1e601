#include "base/core/errors.hpp"
#include "linalg/separable/gemm.hpp"
#include "linalg/separable/tensor_poisson.hpp"
#include "linalg/systems.hpp"
#include "parallel/device/profile.hpp"
#include "support/catch.hpp"

namespace spindrift::test {
namespace {

// Diffusion on a box with random spacing, whose cells are numbered at random.
struct StretchedBox {
  StretchedBox(std::array<Index, 3> n, std::array<bool, 3> periodic, bool fixedEnd, unsigned seed)
      : matrix(n[0] * n[1] * n[2]), centres(matrix.size()), rows(matrix.size()) {
    std::iota(rows.begin(), rows.end(), 0);
    std::shuffle(rows.begin(), rows.end(), std::mt19937(seed));
    for (int a = 0; a < 3; ++a) {
      SeparableAxis& axis = model.axes[a];
      for (const double random : randomVector(n[a], seed + a))
        axis.masses.push_back(std::pow(5, random));
      for (Index i = 0; i < n[a]; ++i) {
        const bool joined = i + 1 < n[a] || periodic[a];
        axis.couplings.push_back(joined ? 2 / (axis.masses[i] + axis.masses[(i + 1) % n[a]]) : 0);
      }
    }
    if (fixedEnd) model.axes[0].ends[1] = 2 / model.axes[0].masses.back();

    const std::array<Index, 3> stride = {1, n[0], n[0] * n[1]};
    for (Index cell = 0; cell < matrix.size(); ++cell) {
      const auto at = [&](int a) { return cell / stride[a % 3] % n[a % 3]; };
      const auto width = [&](int a) { return model.axes[a % 3].masses[at(a)]; };
      for (int a = 0; a < 3; ++a) {
        const SeparableAxis& axis = model.axes[a];
        const double area = width(a + 1) * width(a + 2);
        centres[rows[cell]][a] =
            std::accumulate(axis.masses.begin(), axis.masses.begin() + at(a), 0.5 * width(a));
        matrix.diagonal[rows[cell]] += area * axis.lossAt(at(a));
        const Index next = cell + ((at(a) + 1) % n[a] - at(a)) * stride[a];
        if (axis.couplings[at(a)] > 0)
          matrix.couple(rows[cell], rows[next], area * axis.couplings[at(a)], 0, next < cell);
      }
    }
  }

  Separable model;
  HostMatrix matrix;
  std::vector<Vec3> centres;
  std::vector<Index> rows;  // By cell, with x the fastest.
};

bool usesDirect(System<>& system) {
  Profile profile;
  const KernelProfiler profiler(profile);
  system.iterations();
  return profile.kernels.count("linalg::gemm") > 0;
}

}  // namespace

TEST_CASE("The vendor's matrix products and our own are the sums that define them") {
  const Index rows = GENERATE(1, 13), columns = 3 * gemmWidth<double>, depth = 7,
              pitch = columns + 2;
  const std::vector<double> a = randomVector(rows * depth, 1),
                            b = randomVector(2 * depth * pitch, 2);
  const Array<double> A = toDevice("test::A", a), B = toDevice("test::B", b);
  for (const auto multiply : {gemm<double>, portableGemm<double>}) {
    const auto C = allocate<Array<double>>("test::C", 2 * rows * pitch);
    multiply({2, rows, columns, depth}, {A.data(), depth, 0}, {B.data(), pitch, depth * pitch},
             {C.data(), pitch, rows * pitch});
    const std::vector<double> c = toHost(C);
    for (Index at = 0; at < 2 * rows * pitch; ++at) {
      const Index j = at % pitch, i = at / pitch % rows, matrix = at / (pitch * rows);
      double sum = 0;
      for (Index k = 0; k < depth && j < columns; ++k)
        sum += a[i * depth + k] * b[(matrix * depth + k) * pitch + j];
      CHECK(c[at] == Approx(sum).margin(1e-13));
    }
  }
}

TEST_CASE("In double precision the direct solver is exact") {
  const std::array<Index, 3> n = {11, 7, 9};
  const std::array<bool, 3> periodic = {false, GENERATE(false, true), GENERATE(false, true)};
  const StretchedBox box(n, periodic, GENERATE(false, true), 1);
  const std::vector<double> b = box.matrix.times(randomVector(box.matrix.size(), 2));
  TensorPoisson<double> poisson({}, n);
  poisson.setOperator(box.model);
  const auto place = [&](Index cell) {
    return poisson.placeOf(cell % n[0], cell / n[0] % n[1], cell / (n[0] * n[1])).index;
  };
  std::vector<double> values(poisson.values().size()), x(b.size());
  for (Index cell = 0; cell < box.matrix.size(); ++cell) values[place(cell)] = b[box.rows[cell]];
  copyToDevice(values, poisson.values());
  poisson.solve();
  values = toHost(poisson.values());
  for (Index cell = 0; cell < box.matrix.size(); ++cell) x[box.rows[cell]] = values[place(cell)];
  CHECK(box.matrix.residualNorm(b, x) <
        1e-12 * box.matrix.residualNorm(b, std::vector<double>(b.size())));
}

TEST_CASE("A box is recognised however it is stretched, numbered, turned or closed") {
  const unsigned seed = GENERATE(range(1U, 17U));
  std::mt19937 random(seed);
  std::array<Index, 3> n{};
  std::array<bool, 3> periodic{};
  for (int a = 0; a < 3; ++a) {
    n[a] = a > 0 && random() % 4 == 0 ? 1 : 3 + static_cast<Index>(random() % 20);
    periodic[a] = n[a] > 1 && random() % 2 == 0;
  }
  const bool fixedEnd = !periodic[0] && random() % 2 == 0;
  StretchedBox box(n, periodic, fixedEnd, seed);
  for (Vec3& centre : box.centres) {
    if (seed % 2 == 0)
      centre = {0.6 * centre[0] - 0.8 * centre[2], centre[1], 0.8 * centre[0] + 0.6 * centre[2]};
  }
  LinearSettings settings =
      method(LinearMethod::Cg, GENERATE(Preconditioning::Auto, Preconditioning::Direct));
  settings.precision = GENERATE(Precision::Double, Precision::Mixed);
  CAPTURE(seed, describe(settings));
  System<> system(box.matrix, !fixedEnd, settings, box.centres);
  CHECK(system.iterations() <= 4);
  CHECK(usesDirect(system));
}

TEST_CASE("What is no box, or no longer behaves as one, gets multigrid") {
  StretchedBox box({12, 12, 12}, {}, false, 3);
  const LinearSettings automatic = method(LinearMethod::Cg);
  SECTION("amg ignores the box") {
    System<> system(box.matrix, true, method(LinearMethod::Cg, Preconditioning::Amg), box.centres);
    CHECK_FALSE(usesDirect(system));
  }
  SECTION("a smoother asks for multigrid") {
    LinearSettings settings = automatic;
    settings.smoother = Preconditioning::TwoStage;
    System<> system(box.matrix, true, settings, box.centres);
    CHECK_FALSE(usesDirect(system));
  }
  SECTION("a cell out of line") {
    box.centres[5][1] += 0.1;
    System<> system(box.matrix, true, automatic, box.centres);
    CHECK_FALSE(usesDirect(system));
    CHECK_THROWS_AS(
        System<>(box.matrix, true, method(LinearMethod::Cg, Preconditioning::Direct), box.centres),
        InputError);
  }
  SECTION("a coupling past a neighbour") {
    box.matrix.couple(box.rows[0], box.rows[2], 1);
    System<> system(box.matrix, true, automatic, box.centres);
    CHECK_FALSE(usesDirect(system));
  }
  SECTION("coefficients that come to vary from cell to cell") {
    System<> system(box.matrix, true, automatic, box.centres);
    REQUIRE(usesDirect(system));
    const std::vector<double> decades = randomVector(box.matrix.size(), 4);
    for (Index row = 0; row < box.matrix.size(); ++row) {
      box.matrix.diagonal[row] = 0;
      for (HostMatrix::Entry& entry : box.matrix.rows[row]) {
        entry.value *= std::pow(10, decades[row] + decades[entry.column]);
        box.matrix.diagonal[row] -= entry.value;
      }
    }
    system.setValues(box.matrix);
    CHECK(usesDirect(system));
    system.setValues(box.matrix);
    CHECK_FALSE(usesDirect(system));
  }
}

}  // namespace spindrift::test

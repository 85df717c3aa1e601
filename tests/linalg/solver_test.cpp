#include <limits>

#include "linalg/systems.hpp"
#include "support/catch.hpp"

namespace spindrift::test {
namespace {

std::vector<LinearSettings> everyMethod() {
  std::vector<LinearSettings> all = {method(LinearMethod::BiCgStab),
                                     method(LinearMethod::GaussSeidel),
                                     method(LinearMethod::BlockGaussSeidel)};
  for (const Preconditioning preconditioner :
       {Preconditioning::Auto, Preconditioning::Diagonal, Preconditioning::Amg,
        Preconditioning::SmoothedAmg, Preconditioning::SymmetricGaussSeidel,
        Preconditioning::Ainv}) {
    for (const auto& kernels : linearKernels) {
      all.push_back(method(LinearMethod::Cg, preconditioner, kernels.value));
    }
  }
  return all;
}

double largestError(const std::vector<double>& x, const std::vector<double>& exact, bool anyLevel) {
  const double level = anyLevel ? mean(x) - mean(exact) : 0;
  double error = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double difference = std::abs(x[i] - level - exact[i]);
    if (!(difference <= error)) error = difference;
  }
  return error;
}

// The error left by a tight solve for a known solution. A singular system gets a source with a
// mean.
double errorOfSolve(const HostMatrix& A, bool singular, const LinearSettings& settings) {
  const std::vector<double> exact = randomVector(A.size(), 3);
  std::vector<double> b = A.times(exact);
  for (double& value : b) value += singular ? 0.1 * A.diagonal[0] : 0;
  System<>::Columns x = {std::vector<double>(A.size())};
  const auto report = System<>(A, singular, settings).solve({b}, x, {1e-12, 0, 100000});
  CHECK(report.outcome == SolveOutcome::Converged);
  return largestError(x[0], exact, singular);
}

}  // namespace

TEST_CASE("Every method solves symmetric systems, singular or not") {
  const LinearSettings settings = GENERATE(from_range(everyMethod()));
  const bool singular = GENERATE(false, true);
  CAPTURE(describe(settings), singular);
  for (HostMatrix A : {lattice({9, 7, 5}), lattice({8, 2, 1}, {1, 3, 2}, true), lattice({2, 1, 1}),
                       randomNetwork(300, 1), randomNetwork(37, 2)}) {
    CAPTURE(A.size());
    if (!singular) A.diagonal[A.size() / 2] += 5;
    CHECK(errorOfSolve(A, singular, settings) < 1e-7);
  }
}

TEST_CASE("Sweeps solve a system of several tiles, singular or not") {
  const bool singular = GENERATE(false, true);
  HostMatrix A = lattice({11, 11, 10});
  if (!singular) A.diagonal[A.size() / 2] += 50;
  CHECK(errorOfSolve(A, singular, method(LinearMethod::BlockGaussSeidel)) < 1e-7);
}

TEST_CASE("A CPU's sweep is symmetric Gauss-Seidel, on regular rows and on irregular ones") {
  if (!runsOnHost) return;
  const std::vector<HostMatrix> matrices = {lattice({13, 9, 5}, {1, 2, 3}), lattice({3, 2, 40}),
                                            lattice({16, 5, 3}, {1, 1, 1}, true),
                                            randomNetwork(301, 4, 0.7)};
  for (HostMatrix A : matrices) {
    CAPTURE(A.size());
    for (double& diagonal : A.diagonal) diagonal *= 1.1;
    const std::vector<double> b = randomVector(A.size(), 5);
    std::vector<double> expected = randomVector(A.size(), 6);
    System<>::Columns x = {expected}, unmeasured = x;
    for (int sweep = 0; sweep < 2; ++sweep) {
      const std::vector<double> ofGhosts = expected;
      for (Index turn = 0; turn < 2 * A.size(); ++turn) {
        const Index row = std::min(turn, 2 * A.size() - 1 - turn);
        double rest = b[row];
        for (const HostMatrix::Entry& entry : A.rows[row])
          rest -= entry.value * (entry.throughGhost ? ofGhosts : expected)[entry.column];
        expected[row] = rest / A.diagonal[row];
      }
    }

    System<> system(A, false, method(LinearMethod::BlockGaussSeidel));
    const SolveReport<1> report = system.solve({b}, x, {0, 0, 2});
    CHECK(largestError(x[0], expected, false) < 1e-13);
    CHECK(std::abs(report.finalResidual[0] * report.scale[0] / A.residualNorm(b, expected) - 1) <
          1e-10);
    system.solve({b}, unmeasured, Tolerance::unmeasured(2));
    CHECK(largestError(unmeasured[0], expected, false) < 1e-13);
  }
}

TEST_CASE("A CPU's sweeps solve lines of flat cells at once, when many digits are asked for") {
  if (!runsOnHost) return;
  // An incomplete factorisation of a tridiagonal matrix is its whole one.
  for (HostMatrix A : {lattice({200, 1, 1}), lattice({16, 40, 1}, {0, 1, 0})}) {
    for (double& diagonal : A.diagonal) diagonal *= 1.001;
    const std::vector<double> exact = randomVector(A.size(), 3);
    System<>::Columns x = {std::vector<double>(A.size())};
    System<> system(A, false, method(LinearMethod::BlockGaussSeidel));
    CHECK(system.solve({A.times(exact)}, x, {1e-10}).iterations[0] == 2);
    CHECK(largestError(x[0], exact, false) < 1e-10);
  }
}

TEST_CASE("A solve that is not measured gains without waiting") {
  const LinearSettings settings = GENERATE(method(LinearMethod::BlockGaussSeidel),
                                           method(LinearMethod::Cg, Preconditioning::Amg));
  HostMatrix A = lattice({12, 11, 10});
  for (double& diagonal : A.diagonal) diagonal *= 1.2;
  System<> system(A, false, settings);
  for (unsigned seed = 1; seed <= 2; ++seed) {
    const std::vector<double> b = randomVector(A.size(), seed);
    System<>::Columns x = {std::vector<double>(A.size())};
    const double before = A.residualNorm(b, x[0]);
    system.solve({b}, x, Tolerance::unmeasured(3));
    CHECK(A.residualNorm(b, x[0]) < 0.1 * before);
  }
  CHECK(system.waits == 0);
}

TEST_CASE("Every method solves a system whose rows are not coupled") {
  const LinearSettings settings = GENERATE(from_range(everyMethod()));
  CAPTURE(describe(settings));
  HostMatrix A(GENERATE(1, 200));
  std::iota(A.diagonal.begin(), A.diagonal.end(), 1.0);
  CHECK(errorOfSolve(A, false, settings) < 1e-8);
}

TEST_CASE("The units of a system change neither multigrid's answer nor its work") {
  const double unit = GENERATE(1e-40, 1e30);
  const LinearSettings amg = method(LinearMethod::Cg, Preconditioning::Amg);
  const HostMatrix A = lattice({12, 12, 12}, {unit, unit, unit});
  CHECK(errorOfSolve(A, true, amg) < 1e-8);
  CHECK(System<>(A, true, amg).iterations() ==
        System<>(lattice({12, 12, 12}), true, amg).iterations());
}

TEST_CASE("A singular system converges whatever the level of its starting guess") {
  const HostMatrix A = randomNetwork(400, 5);
  std::vector<double> b = randomVector(A.size(), 6);
  for (double& value : b) value *= 1e-7;
  const auto iterationsFrom = [&](double level) {
    System<>::Columns x = {std::vector<double>(A.size(), level)};
    return System<>(A, true, method(LinearMethod::Cg)).solve({b}, x, {1e-8}).iterations[0];
  };
  CHECK(iterationsFrom(1e5) <= iterationsFrom(0) + 1);
}

TEST_CASE("Three components with their own diagonals are solved at once, each until it is done") {
  const LinearSettings settings = method(
      GENERATE(LinearMethod::BiCgStab, LinearMethod::GaussSeidel, LinearMethod::BlockGaussSeidel));
  HostMatrix A = randomNetwork(250, GENERATE(1U, 2U, 3U), 4);
  for (double& value : A.diagonal) value += 0.5;
  System<3> system(A, false, settings);

  const std::vector<double> zero(A.size());
  const System<3>::Columns exact = {randomVector(A.size(), 4), zero, randomVector(A.size(), 5)};
  System<3>::Columns b = {A.times(exact[0]), zero, {}};
  for (double& value : A.diagonal) value += 2;
  b[2] = A.times(exact[2]);

  System<3>::Columns x = {zero, zero, zero};
  const SolveReport<3> report = system.solve(b, x, {1e-12, 0, 10000});
  for (int c = 0; c < 3; ++c) CHECK(largestError(x[c], exact[c], false) < 1e-8);
  CHECK(report.iterations[1] == 0);
  CHECK(report.iterations[2] < report.iterations[0]);
}

TEST_CASE("BiCGStab recovers when pure convection makes it break down") {
  HostMatrix A(40);
  for (Index row = 1; row < A.size(); ++row) A.couple(row - 1, row, 0, 1);
  A.diagonal.back() = 1;
  std::vector<double> b(A.size());
  b[0] = 1;
  System<>::Columns x = {std::vector<double>(A.size())};
  System<>(A, false, method(LinearMethod::BiCgStab)).solve({b}, x, {1e-10});
  CHECK(largestError(x[0], std::vector<double>(A.size(), 1), false) < 1e-8);
}

TEST_CASE("Residuals are scaled as OpenFOAM scales them, and are the true ones") {
  const LinearSettings settings = GENERATE(from_range(everyMethod()));
  CAPTURE(describe(settings));
  HostMatrix A = randomNetwork(150, 4);
  for (double& value : A.diagonal) value += 0.3;
  const std::vector<double> b = randomVector(A.size(), 5);
  System<>::Columns x = {randomVector(A.size(), 6)};
  for (double& value : x[0]) value += 3;

  const std::vector<double> Ax = A.times(x[0]);
  const std::vector<double> Am = A.times(std::vector<double>(A.size(), mean(x[0])));
  double scale = 0;
  for (Index i = 0; i < A.size(); ++i) scale += std::abs(Ax[i] - Am[i]) + std::abs(b[i] - Am[i]);
  const double initial = A.residualNorm(b, x[0]) / scale;

  const auto report = System<>(A, false, settings).solve({b}, x, {1e-14, 1e-3});
  CHECK(report.initialResidual[0] == Approx(initial).epsilon(1e-12));
  CHECK(report.finalResidual[0] == Approx(A.residualNorm(b, x[0]) / scale).epsilon(1e-8));
  CHECK(report.finalResidual[0] < 1e-3 * initial);
  CHECK(report.finalResidual[0] > 1e-6 * initial);
}

TEST_CASE("A solve that cannot finish says why") {
  const LinearSettings settings = GENERATE(from_range(everyMethod()));
  CAPTURE(describe(settings));
  const HostMatrix A = lattice({20, 20, 1});
  System<> system(A, true, settings);
  std::vector<double> b = randomVector(A.size(), 1);
  System<>::Columns x = {std::vector<double>(A.size())};

  const auto cutShort = system.solve({b}, x, {1e-12, 0, 2});
  CHECK(cutShort.outcome == SolveOutcome::OutOfIterations);
  CHECK(cutShort.iterations[0] == 2);

  b[17] = std::numeric_limits<double>::quiet_NaN();
  const std::vector<double> before = x[0];
  CHECK(system.solve({b}, x, {}).outcome == SolveOutcome::Diverged);
  CHECK(x[0] == before);
}

TEST_CASE("The default solvers repeat bit for bit") {
  const LinearSettings settings =
      method(GENERATE(LinearMethod::Cg, LinearMethod::BiCgStab, LinearMethod::GaussSeidel,
                      LinearMethod::BlockGaussSeidel));
  const HostMatrix A = randomNetwork(3000, 8);
  const auto solution = [&] {
    System<>::Columns x = {std::vector<double>(A.size())};
    System<>(A, true, settings).solve({randomVector(A.size(), 9)}, x, {1e-10, 0, 40});
    return x[0];
  };
  CHECK(solution() == solution());
}

}  // namespace spindrift::test

#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "linalg/system/solver.hpp"

namespace spindrift::test {

/// A matrix as plain lists on the host: the oracle for the solvers.
struct HostMatrix {
  struct Entry {
    Index column;
    double value;
    bool throughGhost;
  };
  std::vector<std::vector<Entry>> rows;
  std::vector<double> diagonal;

  explicit HostMatrix(Index size) : rows(size), diagonal(size) {}

  Index size() const { return static_cast<Index>(rows.size()); }

  /// Diffusion between two rows, and upwind convection from the first to the second.
  void couple(Index a, Index b, double conductance, double flux = 0, bool throughGhost = false) {
    rows[a].push_back({b, -conductance, throughGhost});
    rows[b].push_back({a, -conductance - flux, throughGhost});
    diagonal[a] += conductance + flux;
    diagonal[b] += conductance;
  }

  std::vector<double> times(const std::vector<double>& x) const {
    std::vector<double> product(size());
    for (Index row = 0; row < size(); ++row) {
      product[row] = diagonal[row] * x[row];
      for (const Entry& entry : rows[row]) product[row] += entry.value * x[entry.column];
    }
    return product;
  }

  double residualNorm(const std::vector<double>& b, const std::vector<double>& x) const {
    const std::vector<double> product = times(x);
    double sum = 0;
    for (Index row = 0; row < size(); ++row) sum += std::abs(b[row] - product[row]);
    return sum;
  }
};

/// The seven-point Laplacian with no flux through the walls, which is singular.
inline HostMatrix lattice(std::array<Index, 3> n, std::array<double, 3> conductance = {1, 1, 1},
                          bool periodic = false) {
  HostMatrix A(n[0] * n[1] * n[2]);
  const std::array<Index, 3> stride = {1, n[0], n[0] * n[1]};
  for (Index row = 0; row < A.size(); ++row) {
    for (int axis = 0; axis < 3; ++axis) {
      if (row / stride[axis] % n[axis] + 1 < n[axis]) {
        A.couple(row, row + stride[axis], conductance[axis]);
      } else if (periodic) {
        A.couple(row, row - (n[axis] - 1) * stride[axis], conductance[axis], 0, true);
      }
    }
  }
  return A;
}

/// A connected graph with uneven rows, repeated columns and couplings that span two decades.
inline HostMatrix randomNetwork(Index size, unsigned seed, double flux = 0) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> decades(-1, 1);
  HostMatrix A(size);
  for (Index row = 1; row < size; ++row) {
    for (auto links = 1 + random() % 4; links > 0; --links) {
      const Index other = row - 1 - static_cast<Index>(random() % std::min(row, 30));
      A.couple(other, row, std::pow(10, decades(random)), flux, random() % 16 == 0);
    }
  }
  return A;
}

inline std::vector<double> randomVector(Index size, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> values(size);
  for (double& value : values) value = uniform(random);
  return values;
}

inline double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// A host matrix on the device, with a solver.
template <int C = 1>
class System {
 public:
  using Columns = std::array<std::vector<double>, C>;

  System(const HostMatrix& A, bool singular, const LinearSettings& settings,
         const std::vector<Vec3>& centres = {}) {
    HostGraph graph;
    std::vector<Index> ghostSources;
    for (const auto& row : A.rows) {
      for (const HostMatrix::Entry& entry : row) {
        const Index ghost = roundUpToSlice(A.size()) + static_cast<Index>(ghostSources.size());
        graph.columns.push_back(entry.throughGhost ? ghost : entry.column);
        if (entry.throughGhost) ghostSources.push_back(entry.column);
      }
      graph.offsets.push_back(static_cast<Index>(graph.columns.size()));
    }
    slots_ = assignSlots(graph);
    std::vector<Index> columns = slots_.entries;
    for (Index& entry : columns) entry = entry < 0 ? PackedIndices::any : graph.columns[entry];
    pattern_ =
        Pattern(A.size(), slots_.starts, columns, Halo(roundUpToSlice(A.size()), ghostSources));
    matrix_ = std::make_unique<Matrix<C>>("test::matrix", pattern_, singular);
    solver_ = makeSolver(settings, *matrix_, scratch_, centres);
    setValues(A);
  }

  /// Component c has c added to its diagonal.
  void setValues(const HostMatrix& A) {
    std::vector<double> byEntry;
    for (const auto& row : A.rows) {
      for (const HostMatrix::Entry& entry : row) byEntry.push_back(entry.value);
    }
    std::vector<double> bySlot;
    for (const Index entry : slots_.entries) bySlot.push_back(entry < 0 ? 0 : byEntry[entry]);
    copyToDevice(bySlot, matrix_->view().offDiagonal.wide);
    for (int c = 0; c < C; ++c) {
      std::vector<double> diagonal = A.diagonal;
      for (double& value : diagonal) value += c;
      diagonal.resize(pattern_.paddedRows(), 1);
      copyToDevice(diagonal, component(matrix_->view().diagonal, c));
    }
    solver_->refresh();
  }

  SolveReport<C> solve(const Columns& b, Columns& x, const Tolerance& tolerance) {
    const Block<C> unknowns = upload(x), source = upload(b);
    waits = -synchronisationCount();
    const SolveReport<C> report = solver_->solve(source, unknowns, tolerance);
    waits += synchronisationCount();
    for (int c = 0; c < C; ++c) {
      x[c] = toHost(component(unknowns, c));
      x[c].resize(pattern_.rows());
    }
    return report;
  }

  /// The iterations that reduce a random right-hand side's residual by 1e-8.
  int iterations() {
    Columns x = {std::vector<double>(pattern_.rows())};
    return solve({randomVector(pattern_.rows(), 7)}, x, {0, 1e-8}).iterations[0];
  }

  std::int64_t waits = 0;  ///< For the device, in the last solve.

 private:
  Block<C> upload(Columns columns) const {
    auto block = allocate<Block<C>>("test::vector", pattern_.vectorSize());
    for (int c = 0; c < C; ++c) {
      columns[c].resize(pattern_.vectorSize());
      copyToDevice(columns[c], component(block, c));
    }
    return block;
  }

  SlotAssignment slots_;
  Pattern pattern_;
  std::unique_ptr<Matrix<C>> matrix_;
  ScratchPool scratch_;
  std::unique_ptr<LinearSolver<C>> solver_;
};

inline LinearSettings method(LinearMethod name,
                             Preconditioning preconditioner = Preconditioning::Auto,
                             LinearKernels kernels = LinearKernels::Fused) {
  return {name, preconditioner, kernels, {}, {}};
}

inline std::string describe(const LinearSettings& settings) {
  std::string text;
  for (const std::string_view name :
       {nameOf(linearMethods, settings.method), nameOf(preconditioners, settings.preconditioner),
        nameOf(smoothers, settings.smoother), nameOf(linearKernels, settings.kernels),
        nameOf(precisions, settings.precision)}) {
    text.append(name).append(" ");
  }
  return text;
}

}  // namespace spindrift::test

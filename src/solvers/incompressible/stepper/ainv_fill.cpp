#include "solvers/incompressible/stepper/ainv_fill.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/random.hpp"
#include "linalg/smoothers/ainv_factor.hpp"
#include "parallel/device/packed_indices.hpp"

namespace spindrift {
namespace {

// Only a sample's core counts, as the rows near its edge are cut short.
constexpr Index sampleCount = 8, sampleCells = 4000, coreShare = 8;

struct Sample {
  std::vector<Index> cells;  // In the order of their rows.
  double coreRadius;
};

Sample sampleAround(const std::vector<Vec3>& centres, const Vec3& middle, bool keepsOrder) {
  const auto isNearer = [&](Index a, Index b) {
    return dot(centres[a] - middle, centres[a] - middle) <
           dot(centres[b] - middle, centres[b] - middle);
  };
  std::vector<Index> cells(centres.size());
  std::iota(cells.begin(), cells.end(), 0);
  const auto end = cells.begin() + std::min<std::ptrdiff_t>(sampleCells, centres.size());
  std::partial_sort(cells.begin(), end, cells.end(), isNearer);
  Sample sample{{cells.begin(), end},
                norm(centres[cells[(end - cells.begin()) / coreShare]] - middle)};
  std::sort(sample.cells.begin(), sample.cells.end(), [&](Index a, Index b) {
    return keepsOrder ? a < b : dot(centres[a] - centres[b], Vec3{1, 1, 1}) < 0;
  });
  return sample;
}

InverseFactors factorSample(const HostMesh& mesh, const MeshGeometry& geometry,
                            const std::vector<Index>& cells, const AinvSettings& settings) {
  const auto count = static_cast<Index>(cells.size());
  std::vector<Index> rowOfCell(mesh.cellCount(), -1), rows, columns;
  for (Index row = 0; row < count; ++row) rowOfCell[cells[row]] = row;
  std::vector<float> diagonal(count), strengths;
  for (Index face = 0; face < mesh.interiorFaceCount(); ++face) {
    const Index owner = mesh.owner[face], neighbour = mesh.neighbour[face];
    for (const auto& [cell, other] : {std::pair(owner, neighbour), std::pair(neighbour, owner)}) {
      if (rowOfCell[cell] < 0) continue;
      const Vec3 &S = geometry.faceAreas[face],
                 d = geometry.cellCentres[cell] - geometry.cellCentres[other];
      const auto conductance = static_cast<float>(dot(S, S) / std::abs(dot(S, d)));
      diagonal[rowOfCell[cell]] += conductance;
      if (rowOfCell[other] < 0) continue;
      rows.push_back(rowOfCell[cell]);
      columns.push_back(rowOfCell[other]);
      strengths.push_back(conductance);
    }
  }
  WeightedGraph couplings;
  couplings.graph = groupByKey(rows, count);
  for (Index& entry : couplings.graph.columns) {
    couplings.strengths.push_back(strengths[entry]);
    entry = columns[entry];
  }
  return factorInverse(couplings, diagonal, settings);
}

}  // namespace

AinvFill sampleAinvFill(const HostMesh& mesh, const MeshGeometry& geometry,
                        const AinvSettings& settings, bool keepsOrder) {
  const std::vector<Vec3>& centres = geometry.cellCentres;
  AinvFill sum;
  double rows = 0;
  for (Index i = 0; i < sampleCount && centres.size() > 1; ++i) {
    const Vec3& middle = centres[mixKeys(i, 0) % centres.size()];
    const Sample sample = sampleAround(centres, middle, keepsOrder);
    const InverseFactors factors = factorSample(mesh, geometry, sample.cells, settings);
    for (const SlicedFactor* factor : {&factors.first, &factors.second}) {
      for (Index row = 0; row < static_cast<Index>(sample.cells.size()); ++row) {
        if (norm(centres[sample.cells[row]] - middle) > sample.coreRadius) continue;
        ++rows;
        visitSlotsOfRow(factor->starts, row, [&](Index slot) {
          ++sum.slots;
          sum.entries += factor->columns[slot] != PackedIndices::any ? 1 : 0;
        });
      }
    }
  }
  return rows > 0 ? AinvFill{sum.entries / rows, sum.slots / rows} : sum;
}

}  // namespace spindrift

#include "solvers/incompressible/multigrid/coarse_case.hpp"

#include <algorithm>
#include <map>

namespace spindrift {
namespace {

// Weighted means of `width` values each, into the items from `first` on.
std::vector<double> meansOf(const std::vector<double>& values, std::size_t width,
                            const double* weights, const Index* coarseItems, Index first,
                            Index count) {
  std::vector<double> means(values.empty() ? 0 : count * width), sums(means.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t at = (coarseItems[i / width] - first) * width + i % width;
    sums[at] += weights[i / width];
    means[at] += weights[i / width] / sums[at] * (values[i] - means[at]);
  }
  return means;
}

// Carries what a case lists by input cell and by face over to the coarse grid.
class ListMerger {
 public:
  ListMerger(const Grid& grid, const Agglomeration& coarse)
      : grid_(grid), coarse_(coarse), volumes_(grid.sizes.cells) {
    const std::vector<double> volumes = toHost(grid.volume);
    forEachIndex(volumes_.size(),
                 [&](Index cell) { volumes_[grid.origin.inputCell[cell]] = volumes[cell]; });
    const std::vector<double> conductances = toHost(grid.conductance);
    areas_ = toHost(grid.boundary.distance);
    for (Index b = 0; b < grid.boundary.count; ++b)
      areas_[b] *= conductances[grid.boundary.firstFace + b];
  }

  void mergeCells(std::vector<Index>& cells) const {
    for (Index& cell : cells) cell = coarse_.inputCellOfInputCell[cell];
    std::sort(cells.begin(), cells.end());
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  }

  void mergeValues(std::vector<double>& byCell) const {
    byCell = meansOf(byCell, 1, volumes_.data(), coarse_.inputCellOfInputCell.data(), 0,
                     coarse_.grid->sizes.cells);
  }

  // What only changes a given value is left out, since the coarse level is forced anyway.
  void mergeConditions(std::vector<Condition>& byPatch) const {
    Index first = 0, coarseFirst = 0;
    for (std::size_t i = 0; i < byPatch.size(); ++i) {
      if (grid_.origin.patches[i].role() != PatchRole::Physical) continue;
      Condition& condition = byPatch[i];
      const Index count = coarse_.grid->origin.patches[i].size;
      condition.factors =
          meansOf(grid_.origin.inGridOrder(i, condition.factors), condition.value.size(),
                  areas_.data() + first, coarse_.boundaryFaceOfBoundaryFace.data() + first,
                  coarseFirst, count);
      condition.start.clear();
      condition.eddies.reset();
      condition.noise.reset();
      condition.recycling.reset();
      first += grid_.origin.patches[i].size;
      coarseFirst += count;
    }
  }

 private:
  const Grid& grid_;
  const Agglomeration& coarse_;
  std::vector<double> volumes_;
  std::vector<double> areas_;  // By boundary face.
};

}  // namespace

void simplifyNumerics(FlowSettings& flow) {
  const ConvectionSettings upwind{ConvectionScheme::Upwind, true};
  // A GPU's launch is four sweeps within each tile, and an odd number would need a copy.
  const Tolerance rough = Tolerance::unmeasured(runsOnHost ? 3 : 2);
  const LinearSettings sweeps{LinearMethod::BlockGaussSeidel, Preconditioning::Auto,
                              LinearKernels::Fused, rough, rough};
  flow.numerics = Numerics::Accurate;
  flow.schemes = {};
  flow.schemes.time = TimeScheme::Steady;
  flow.schemes.convection = upwind;
  flow.schemes.laplacian = LaplacianScheme::Uncorrected;
  flow.nonOrthogonalCorrectors = 0;
  flow.momentumPredictor = flow.simplec = true;
  flow.potentialStart = flow.fadesRelaxation = false;
  flow.quirks = {};
  flow.porosity = PorosityTreatment::Relaxed;
  flow.pressureReference = {};
  flow.turbulenceStep.reset();
  flow.turbulence.maxViscosityRatio.reset();
  if (flow.buoyancy) flow.buoyancy->hydrostaticStart = false;
  flow.relaxationU = {0.9};
  flow.relaxationP = {1};
  flow.linearU = sweeps;
  flow.linearP = {
      LinearMethod::Cg, Preconditioning::Amg, LinearKernels::Fused, Tolerance::unmeasured(2), {}};
  flow.linearP.changesSlowly = true;
  for (ScalarSettings* field : flow.allScalars()) {
    field->convection = upwind;
    field->gradient = {};
    field->linear = sweeps;
    field->staysPositive = false;
  }
  for (ScalarSettings& field : flow.turbulence.fields) field.relaxation = {0.95};
  for (CarriedSettings& field : flow.scalars) field.relaxation = {0.9};
}

std::vector<Index> regionsOf(const FlowSettings& settings, Index cellCount) {
  std::vector<Index> regions(cellCount);
  Index count = 1;
  const auto setApart = [&](const std::vector<Index>& cells) {
    std::map<Index, Index> parts;
    for (const Index cell : cells) {
      const auto [part, isNew] = parts.insert({regions[cell], count});
      if (isNew) ++count;
      regions[cell] = part->second;
    }
  };
  for (const SourceSettings& source : settings.sources) setApart(source.cells);
  for (const PropertySettings* property : settings.properties()) {
    for (const Material& material : property->materials) setApart(material.cells);
  }
  return regions;
}

FlowCase coarsenCase(const FlowCase& fine, const Grid& grid, const Agglomeration& coarse) {
  FlowCase result = fine;
  auto& [flow, conditions, distances] = result;
  simplifyNumerics(flow);
  // A limit adds to no equation.
  const auto isLimit = [](const SourceSettings& source) { return source.kind->equation().empty(); };
  flow.sources.erase(std::remove_if(flow.sources.begin(), flow.sources.end(), isLimit),
                     flow.sources.end());

  const ListMerger merger(grid, coarse);
  for (SourceSettings& source : flow.sources) merger.mergeCells(source.cells);
  for (const PropertySettings* listed : flow.properties()) {
    auto& property = const_cast<PropertySettings&>(*listed);  // It is this copy's own.
    for (Material& material : property.materials) merger.mergeCells(material.cells);
    merger.mergeValues(property.listed);
  }
  merger.mergeValues(distances.ofCells);
  merger.mergeConditions(conditions.U);
  merger.mergeConditions(conditions.p);
  for (auto* fields : {&conditions.turbulence, &conditions.scalars}) {
    for (std::vector<Condition>& byPatch : *fields) merger.mergeConditions(byPatch);
  }
  for (WallFunction& wall : conditions.walls) wall.lagged = false;
  return result;
}

}  // namespace spindrift

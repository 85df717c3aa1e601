#include "physics/turbulence.hpp"

#include "device/profile.hpp"
#include "fv/explicit.hpp"

namespace spindrift {
namespace {

std::unique_ptr<Closure> makeClosure(const TurbulenceSettings& settings) {
  switch (settings.model) {
    case TurbulenceModel::KOmegaSst:
    case TurbulenceModel::KOmegaSstDdes:
      return makeKOmegaSst(settings);
    case TurbulenceModel::SpalartAllmaras:
    case TurbulenceModel::SpalartAllmarasDdes:
      return makeSpalartAllmaras(settings);
    case TurbulenceModel::Smagorinsky:
    case TurbulenceModel::Wale:
      return makeAlgebraicSubgrid(settings);
    case TurbulenceModel::KEquation:
    case TurbulenceModel::DynamicKEquation:
      return makeKEquation(settings);
    default:
      return makeKEpsilon(settings);
  }
}

// nut is Cmu k^2 / epsilon, or k / omega.
void limitViscosity(const Array<double>& k, const Field<1>& dissipation, double ratio,
                    const Viscosity& nu) {
  const Array<double> values = component(dissipation.values);
  const bool isOmega = dissipation.name == "omega";
  forEach(
      "physics::limitViscosity", static_cast<Index>(values.size()), SPINDRIFT_KERNEL(Index at) {
        values(at) =
            larger(values(at), (isOmega ? 1 : equilibriumCmu * k(at)) * k(at) / (ratio * nu(at)));
      });
}

}  // namespace

void Production::compute(const ClosureContext& context, const Array<double>& generation,
                         const Array<double>& dilatation) {
  const CellFaces faces = context.grid.cellFaces;
  const Array<double> phi = context.phi, volume = context.grid.volume, nut = context.nut;
  const Block<9> gradU = context.gradU;
  forEachPack(
      "physics::production", context.grid.sizes.paddedCells, SPINDRIFT_KERNEL(Rows cells) {
        store(dilatation, cells, fv::surfaceIntegral(faces, cells, phi).net / load(volume, cells));
        for (Index cell = cells.first; cell < cells.first + doubleLanes; ++cell) {
          generation(cell) = nut(cell) * Strain(gradU, cell).shearSquared();
        }
      });
}

Turbulence::Turbulence(const Grid& grid, const FlowSettings& settings,
                       const std::vector<WallFunction>& walls, const TurbulentFields& fields,
                       const Block<1>& wallDistance, const Sources& sources,
                       const fv::Equation<3>& momentum, ScratchPool& scratch, const Viscosity& nu)
    : grid_(grid),
      scratch_(scratch),
      nu_(nu),
      maxViscosityRatio_(settings.turbulence.maxViscosityRatio),
      nut_(fields.nut),
      wallDistance_(wallDistance),
      filter_(fields.filter),
      walls_(grid, walls, nu, component(wallDistance)),
      equation_(momentum),
      closure_(makeClosure(settings.turbulence)) {
  walls_.resume(component(nut_));
  equations_.reserve(fields.scalars.size());
  for (std::size_t i = 0; i < fields.scalars.size(); ++i) {
    equations_.emplace_back(grid, settings.schemes, settings.turbulence.fields[i],
                            fields.scalars[i], sources, equation_, scratch);
  }
}

ClosureContext Turbulence::contextOf(const MeanFlow& flow) {
  return {grid_,
          scratch_,
          walls_,
          equations_,
          nu_,
          flow.U.values,
          flow.phi,
          flow.gradU,
          component(nut_),
          component(wallDistance_),
          component(filter_.width())};
}

void Turbulence::advance(const MeanFlow& flow, const fv::TimeWeights& weights) {
  const ProfileRegion region("physics::turbulence");
  for (ScalarEquation& equation : equations_)
    equation.prepare(weights, flow.phi, flow.U, equations_[0].field().values);
  filter_.update(grid_, flow.U.values, component(nut_), nu_);
  closure_->solve(contextOf(flow));
  if (maxViscosityRatio_)
    limitViscosity(equations_[0].values(), equations_[1].field(), *maxViscosityRatio_, nu_);
  updateViscosity(flow);
}

void Turbulence::updateViscosity(const MeanFlow& flow) { closure_->setViscosity(contextOf(flow)); }

}  // namespace spindrift

#include "solvers/incompressible/monitors/derived_fields.hpp"

#include "solvers/incompressible/monitors/wall_stress.hpp"

namespace spindrift {
namespace {

// y+ = y u_tau / nu, with u_tau^2 = (nu + nut) |dU/dn|.
void deriveOnWalls(DerivedField field, const Grid& grid, const BoundaryStress& stress,
                   const Block<3>& U, const Block<3>& result) {
  const Array<Index> walls = grid.walls;
  forEach(
      "monitor::wallField", static_cast<Index>(walls.size()), SPINDRIFT_KERNEL(Index i) {
        const Index b = walls(i);
        const double shear = stress.viscosity(b) * norm(stress.faces.normalGradient<3>(b, U));
        const Vec3 yPlus{
            stress.faces.distance(b) * ::sqrt(shear) / stress.nu(stress.faces.firstValue + b), 0,
            0};
        store(result, Lanes<1>{stress.faces.firstValue + b},
              field == DerivedField::YPlus ? yPlus : stress.traction(b));
      });
}

// Q = (div(U)^2 - grad U : grad U^T) / 2 is positive where rotation outweighs strain.
void deriveFromStrain(DerivedField field, const MixedBlock<9>& gradU, const Block<3>& result) {
  forEach(
      "monitor::strainField", static_cast<Index>(result.extent(0)), SPINDRIFT_KERNEL(Index at) {
        const Strain strain(gradU, at);
        const Vec3 curl = strain.vorticity();
        const double Q =
            0.5 * strain.trace() * strain.trace() + 0.25 * (dot(curl, curl) - strain.rateSquared());
        const double scalar = field == DerivedField::Q ? Q : ::sqrt(strain.rateSquared());
        store(result, Lanes<1>{at}, field == DerivedField::Vorticity ? curl : Vec3{scalar, 0, 0});
      });
}

}  // namespace

InputOrderValues derive(DerivedField field, const Grid& grid, const FlowState& state,
                        FlowSolver& solver, const FlowSettings& settings) {
  if (field == DerivedField::WallDistance) return toInputOrder(grid, state.wallDistance);
  const auto result = allocate<Block<3>>("monitor::derived", grid.sizes.values);
  if (field == DerivedField::YPlus || field == DerivedField::WallShearStress) {
    deriveOnWalls(field, grid, {grid, state, solver, state.nu}, state.U.values, result);
  } else if (field == DerivedField::ShearRate) {
    deriveFromStrain(field, solver.velocityGradient(), result);
  } else {
    // Without its limiter, which would flatten the cores of jets and vortices.
    const auto gradU = allocate<Block<9>>("monitor::gradU", grid.sizes.values);
    fv::gradient<3>(grid, state.U, gradU, {settings.schemes.gradientU.method});
    deriveFromStrain(field, gradU, result);
  }
  if (componentsOf(field) == 3) return toInputOrder(grid, result);
  return toInputOrder(grid, asBlock(component(result)));
}

InputOrderValues deriveWallFlux(const Grid& grid, const CarriedState& scalar) {
  const auto result = allocate<Block<1>>("monitor::derived", grid.sizes.values);
  const Array<Index> walls = grid.walls;
  const CarriedState::Influx influx = scalar.influx();
  forEach(
      "monitor::wallFlux", static_cast<Index>(walls.size()), SPINDRIFT_KERNEL(Index i) {
        result(influx.faces.firstValue + walls(i), 0) = influx(walls(i));
      });
  return toInputOrder(grid, result);
}

}  // namespace spindrift

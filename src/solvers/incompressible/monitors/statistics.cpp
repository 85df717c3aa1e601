#include "settings/monitors/statistics.hpp"

#include "solvers/incompressible/monitors/measurement.hpp"

namespace spindrift {
namespace {

// The eddy viscosity dissipates resolved energy too.
Quantities measureEnergy(const Grid& grid, const FlowState& state, const MixedBlock<9>& gradU,
                         const Viscosity& nu, const MonitorTotals& totals) {
  const Block<3> U = state.U.values;
  const Block<1> nut = state.turbulence.nut;
  const bool isTurbulent = nut.size() > 0;
  const Array<double> volumes = grid.volume;
  totals.reduce<4, 0, 1>(
      "monitor::energy", 0, grid.sizes.cells,
      SPINDRIFT_KERNEL(Lanes<1> cell, Vec<double, 4> & out) {
        const Strain strain(gradU, cell.first);
        const Vec3 velocity = load(U, cell), curl = strain.vorticity();
        const double viscosity = nu(cell.first) + (isTurbulent ? nut(cell.first, 0) : 0);
        out = volumes(cell.first) * Vec<double, 4>{dot(velocity, velocity) / 2, dot(curl, curl) / 2,
                                                   viscosity * strain.rateSquared(), 1};
      });
  const auto sums = totals.read();
  return {{"energy", sums[0] / sums[3]},
          {"enstrophy", sums[1] / sums[3]},
          {"dissipation", sums[2] / sums[3]}};
}

}  // namespace

Measurement makeMeasurement(const KineticEnergy& /*kind*/, const Grid& /*grid*/) {
  return [](const MonitoredFlow& flow) {
    return measureEnergy(flow.grid, flow.state, flow.solver.velocityGradient(), flow.state.nu,
                         flow.totals);
  };
}

}  // namespace spindrift

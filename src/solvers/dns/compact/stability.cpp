#include "solvers/dns/compact/stability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solvers/dns/compact/scheme.hpp"
#include "solvers/dns/compact/time_rule.hpp"

namespace spindrift::compact {

double courantLimit(Stepping stepping) {
  constexpr double fastestWave = 2.267;
  return ruleOf(stepping).waveLimit / stencilOf(Operation::First).gain(fastestWave);
}

std::optional<std::string> describeExcess(Stepping stepping, double step, double courantRate) {
  const double limit = courantLimit(stepping);
  if (!(step * courantRate > limit)) return std::nullopt;
  return fmt::format(
      "is beyond the stability limit of {}: it gives a Courant number of {:.3g}, and {:.3g} "
      "would give the limit, {:.3g}",
      nameOf(steppings, stepping), step * courantRate, limit / courantRate, limit);
}

double diffusionLimit(const BoxMesh& mesh, const DnsSettings& settings) {
  constexpr double besideWall = 7.15;  // The largest eigenvalue of the closures.
  double decay = 0, diffusivity = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const GridLine line(mesh, axis);
    const double interior =
        stencilOf(Operation::Second, settings.spectralViscosity[axis]).gain(M_PI);
    const double h = *std::min_element(line.spacing.begin(), line.spacing.end());
    if (line.cells > 1) decay += std::max(interior, line.periodic ? 0 : besideWall) / (h * h);
  }
  for (const CarriedField& field : settings.fields)
    diffusivity = std::max(diffusivity, field.diffusivity);
  return ruleOf(settings.stepping).decayLimit / (diffusivity * decay);
}

}  // namespace spindrift::compact

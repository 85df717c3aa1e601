// Travin, Shur, Strelets and Spalart (2002). With S the strain rate, W the vorticity and T the
// flow's time scale,
//   share = tanh(A^3),    A = max(CDES width / (l g) - 1/2, 0),    g = tanh(B^4),
//   B = 2 W max(S, W) / K^2,    l^2 = (nu + nut) / (0.09^(3/2) K),    K^2 = (S^2 + W^2) / 2.
// Where a model holds nut low to hasten transition, Smagorinsky's may stand in for it.

#include "physics/turbulence/hybrid_share.hpp"

namespace spindrift {

void findHybridShare(const HybridBlend& blend, const TurbulentFields& fields,
                     const MixedBlock<9>& gradU, const Viscosity& nu, const Block<1>& share) {
  const HybridBlend c = blend;
  const Block<1> nut = fields.nut, widths = fields.filter.width();
  const double perTime = c.speed / c.length, leastVorticity = c.vorticityLimit * perTime;
  forEach(
      "physics::hybridShare", static_cast<Index>(share.size()), SPINDRIFT_KERNEL(Index at) {
        const Strain strain(gradU, at);
        const double S = ::sqrt(strain.rateSquared()), W = norm(strain.vorticity());
        const double K2 = 0.5 * (S * S + W * W), width = widths(at, 0);
        const double B = 2 * W * larger(S, W) / larger(K2, leastVorticity * leastVorticity);
        const double smagorinsky = 0.18 * 0.18 * width * width * S;
        const double eddies =
            larger(nut(at, 0), smaller(smagorinsky, c.viscosityLimit * nut(at, 0)));
        const double l = ::sqrt((nu(at) + eddies) / (0.027 * larger(::sqrt(K2), 0.1 * perTime)));
        const double reach = larger(l * ::tanh(B * B * B * B), 1e-15 * c.length);
        const double A = larger(c.CDES * width / reach - 0.5, 0.0);
        share(at, 0) = larger(c.mostShare * ::tanh(A * A * A), c.leastShare);
      });
}

}  // namespace spindrift

// The SST model of Menter, Kuntz and Langtry (2003). With D the material derivative less diffusion,
//   D omega = gamma min(G, limit) / nut - beta omega^2 + (1 - F1) CD
//   D k     = min(G, limit) - betaStar k omega,     limit = c1 betaStar k omega
//   CD = 2 alphaOmega2 grad k . grad omega / omega,  nut = a1 k / max(a1 omega, b1 F2 S).
// F1 blends each inner coefficient, 1, into its outer one, 2.
// Buoyancy adds Gb to k and, as the k-epsilon model would, (gamma Gb if positive, else -Gb) / nut
// to omega.
// The detached-eddy form (Gritskevich et al. 2012) leaves omega's production unlimited. Its k
// decays by k^(3/2) / length, which falls from sqrt(k) / (betaStar omega) to CDES width.

#include "physics/turbulence/closure.hpp"
#include "physics/turbulence/shielding.hpp"

namespace spindrift {
namespace {

// For x >= 0, and several times as fast as the library's.
SPINDRIFT_INLINE double saturation(double x) { return x > 19 ? 1 : 1 - 2 / (::exp(2 * x) + 1); }

SPINDRIFT_INLINE double blend(double F1, double inner, double outer) {
  return outer + F1 * (inner - outer);
}

struct SstLaw {
  double alphaK1, alphaK2, alphaOmega1, alphaOmega2, gamma1, gamma2, beta1, beta2;
  double betaStar, a1, b1, c1;
  double CDESkom = 0, CDESkeps = 0;
};

struct SstPoint {
  double k, omega, y;
  double turbulent, viscous;  // The length scales over y.

  SPINDRIFT_INLINE double F1(const SstLaw& c, double crossDiffusion) const {
    const double argument =
        smaller(larger(turbulent, viscous),
                4 * c.alphaOmega2 * k / (larger(crossDiffusion, 1e-10) * y * y));
    return saturation(argument * argument * argument * argument);
  }

  // k / nut
  SPINDRIFT_INLINE double limitedOmega(const SstLaw& c, double rateSquared) const {
    const double argument = larger(2 * turbulent, viscous);
    const double unlimited = c.b1 / c.a1 * ::sqrt(rateSquared);
    return unlimited > omega ? larger(omega, saturation(argument * argument) * unlimited) : omega;
  }
};

struct SstFields {
  Array<double> k, omega, y;
  Viscosity nu;
  double betaStar;

  SPINDRIFT_INLINE SstPoint operator()(Index at) const {
    SstPoint point{positive(k, at), positive(omega, at), positive(y, at), 0, 0};
    const double scale = 1 / (betaStar * point.omega * point.y * point.y);
    point.turbulent = ::sqrt(point.k) * point.y * scale;
    point.viscous = 500 * nu(at) * betaStar * scale;
    return point;
  }
};

class SstClosure final : public Closure {
 public:
  explicit SstClosure(const KOmegaSst& c)
      : law_{c.alphaK1, c.alphaK2, c.alphaOmega1, c.alphaOmega2, c.gamma1, c.gamma2,
             c.beta1,   c.beta2,   c.betaStar,    c.a1,          c.b1,     c.c1} {}

  explicit SstClosure(const KOmegaSstDdes& c) : SstClosure(static_cast<const KOmegaSst&>(c)) {
    law_.CDESkom = c.CDESkom;
    law_.CDESkeps = c.CDESkeps;
    shielding_ = {c.kappa, c.Cd1, c.Cd2};
  }

  void solve(const ClosureContext& context) const override {
    const SstLaw c = law_;
    const SstFields fields = fieldsOf(context);
    const Index cells = context.grid.sizes.paddedCells, values = context.grid.sizes.values;
    const Production production(context);
    const Array<double> G = production.generation(), dilatation = production.dilatation();
    const Array<double> nut = context.nut, width = context.width;
    const Block<9> gradU = context.gradU;
    const Shielding shielding = shielding_;
    const Stratification stratification = context.stratification;
    const bool detached = width.size() > 0;
    ScratchPool& scratch = context.scratch;
    const auto lengthLease = scratch.array(detached ? cells : 0);
    const Array<double> filtered = *lengthLease;
    const auto kSlope = scratch.block<3>(values), omegaSlope = scratch.block<3>(values);
    const auto kEddies = scratch.block<1>(values), omegaEddies = scratch.block<1>(values);
    const auto sourceLease = scratch.block<2>(cells);
    const Block<3> gradK = *kSlope, gradOmega = *omegaSlope;
    const Block<1> diffusivityK = *kEddies, diffusivityOmega = *omegaEddies;
    const fv::GainAndLoss<1> sources = *sourceLease;

    const bool isAccurate = context.isAccurate;
    context.walls.setDissipation(Dissipation::Omega, context.U, fields.k, nut, fields.omega, G);
    context.equations[0].gradient(gradK, context.equations[1], gradOmega);
    forEach(
        "physics::omegaSource", values, SPINDRIFT_KERNEL(Index at) {
          const SstPoint point = fields(at);
          const double omega = point.omega, perOmega = 1 / omega;
          const double CD = 2 * c.alphaOmega2 * perOmega *
                            dot(load(gradK, Lanes<1>{at}), load(gradOmega, Lanes<1>{at}));
          const double F1 = point.F1(c, CD);
          diffusivityK(at, 0) = blend(F1, c.alphaK1, c.alphaK2) * nut(at);
          diffusivityOmega(at, 0) = blend(F1, c.alphaOmega1, c.alphaOmega2) * nut(at);
          if (at >= cells) return;

          const Strain strain(gradU, at);
          const double gamma = blend(F1, c.gamma1, c.gamma2), most = c.c1 * c.betaStar * omega;
          double generation = strain.shearSquared();
          if (detached) {
            filtered(at) = blend(F1, c.CDESkom, c.CDESkeps) * width(at);
          } else if (generation > most * omega) {
            generation = smaller(generation, most * point.limitedOmega(c, strain.rateSquared()));
          }
          Vec<double, 2> source{gamma * generation, blend(F1, c.beta1, c.beta2) * omega};
          if (isAccurate) source = withNewtonLoss(source, omega);
          source[0] += larger(stratification(at), -gamma * stratification(at));
          fv::addLoss(source, 2.0 / 3 * gamma * dilatation(at), {omega});
          fv::addLoss(source, (F1 - 1) * CD * perOmega, {omega});
          store(sources, Lanes<1>{at}, source);
        });
    context.equations[1].solve({context.nu.plus(1, diffusivityOmega), sources, leastTurbulence,
                                gradOmega, context.walls.heldCells()});

    forEach(
        "physics::kSource", cells, SPINDRIFT_KERNEL(Index cell) {
          const double k = fields.k(cell), decay = c.betaStar * fields.omega(cell);
          Vec<double, 2> source{smaller(G(cell), c.c1 * decay * k), decay};
          if (detached) {
            const double speed = ::sqrt(positive(fields.k, cell));
            const double modelled = speed / (c.betaStar * positive(fields.omega, cell));
            source[1] =
                speed / shielding.length(modelled, filtered(cell), fields.nu(cell) + nut(cell),
                                         positive(fields.y, cell), Strain(gradU, cell));
          }
          fv::addLoss(source, 2.0 / 3 * dilatation(cell), {k});
          fv::addLoss(source, nut(cell) * stratification(cell) / positive(fields.k, cell), {k});
          store(sources, Lanes<1>{cell}, source);
        });
    context.equations[0].solve({context.nu.plus(1, diffusivityK), sources, leastTurbulence, gradK});
  }

  void setViscosity(const ClosureContext& context) const override {
    const SstLaw c = law_;
    const SstFields fields = fieldsOf(context);
    const Array<double> nut = context.nut;
    const Block<9> gradU = context.gradU;
    forEach(
        "physics::sstViscosity", context.grid.sizes.values, SPINDRIFT_KERNEL(Index at) {
          const SstPoint point = fields(at);
          nut(at) = point.k / point.limitedOmega(c, Strain(gradU, at).rateSquared());
        });
    context.walls.setViscosity(context.U, fields.k, nut);
  }

 private:
  SstFields fieldsOf(const ClosureContext& context) const {
    return {context.equations[0].values(), context.equations[1].values(), context.wallDistance,
            context.nu, law_.betaStar};
  }

  SstLaw law_;
  Shielding shielding_ = {};
};

}  // namespace

std::unique_ptr<Closure> makeClosure(const KOmegaSst& model) {
  return std::make_unique<SstClosure>(model);
}

std::unique_ptr<Closure> makeClosure(const KOmegaSstDdes& model) {
  return std::make_unique<SstClosure>(model);
}

}  // namespace spindrift

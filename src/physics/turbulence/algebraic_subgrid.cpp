// The subgrid models without an equation of their own: nut follows from grad U and the width.

#include "physics/turbulence/closure.hpp"

namespace spindrift {
namespace {

// Smagorinsky (1963), as the k at which production and dissipation balance:
//   Ce k / width + 2/3 div U sqrt(k) = 2 Ck width dev(S) : S,    nut = Ck width sqrt(k).
// Without dilatation that is (Cs width)^2 |S|, with Cs^4 = Ck^3 / Ce.
struct SmagorinskyLaw {
  double Ck, Ce;

  SPINDRIFT_INLINE double perWidthSquared(const Strain& strain) const {
    const double half = strain.trace() / 3;
    return Ck / Ce * (::sqrt(half * half + Ck * Ce * strain.shearSquared()) - half);
  }
};

// Nicoud and Ducros (1999). With Sd the symmetric part of (grad U)^2 less its trace,
//   nut = (Cw width)^2 |Sd|^3 / (|S|^5 + |Sd|^(5/2)),
// which is zero in pure shear, and falls as y^3 at a wall.
struct WaleLaw {
  double Cw;

  SPINDRIFT_INLINE double perWidthSquared(const Strain& strain) const {
    Strain square = strain;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        square.gradU[3 * i + j] = strain.gradU[3 * i] * strain.gradU[j] +
                                  strain.gradU[3 * i + 1] * strain.gradU[3 + j] +
                                  strain.gradU[3 * i + 2] * strain.gradU[6 + j];
      }
    }
    const double S2 = 0.5 * strain.rateSquared(), Sd2 = 0.5 * square.shearSquared();
    const double Sd = ::sqrt(Sd2), sum = S2 * S2 * ::sqrt(S2) + Sd2 * ::sqrt(Sd);
    return sum > 0 ? Cw * Cw * Sd2 * Sd / sum : 0;
  }
};

template <class Law>
class AlgebraicSubgrid final : public Closure {
 public:
  explicit AlgebraicSubgrid(const Law& law) : law_(law) {}

  void solve(const ClosureContext& /*context*/) const override {}

  void setViscosity(const ClosureContext& context) const override {
    const Law law = law_;
    const Array<double> nut = context.nut, width = context.width;
    const MixedBlock<9> gradU = context.gradU;
    const Stratification stratification = context.stratification;
    forEach(
        "physics::subgridViscosity", context.grid.sizes.values, SPINDRIFT_KERNEL(Index at) {
          const Strain strain(gradU, at);
          nut(at) = width(at) * width(at) * law.perWidthSquared(strain) *
                    stratification.lillyFactor(at, strain.shearSquared());
        });
    context.walls.setViscosity(context.U, {}, nut);
  }

 private:
  Law law_;
};

}  // namespace

std::unique_ptr<Closure> makeClosure(const Smagorinsky& model) {
  return std::make_unique<AlgebraicSubgrid<SmagorinskyLaw>>(SmagorinskyLaw{model.Ck, model.Ce});
}

std::unique_ptr<Closure> makeClosure(const Wale& model) {
  return std::make_unique<AlgebraicSubgrid<WaleLaw>>(WaleLaw{model.Cw});
}

}  // namespace spindrift

#include "fv/normal_correction.hpp"

#include "device/launch.hpp"
#include "fv/explicit.hpp"

namespace spindrift::fv {
namespace {

// With psi below 1, the explicit part is held to psi / (1 - psi) times the implicit one.
template <int C>
void correctFaces(const Grid& grid, double psi, const Block<C>& x, const Block<3 * C>& gradients,
                  const Block<C>& result) {
  const FaceCells cells = grid.faceCells;
  const Block<3> correction = grid.correction;
  const Array<double> weight = grid.weight, conductance = grid.conductance;
  forEachPack(
      "fv::normalCorrection", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const auto slope = cells.interpolate(faces, gradients, load(weight, faces));
        const auto direction = load(correction, faces);
        Vec<Real, C> value{};
        for (int i = 0; i < 3 * C; ++i) value[i / 3] += direction[i % 3] * slope[i];
        if (psi < 1) {
          const auto implicit = load(conductance, faces) * cells.jump(faces, x);
          const Real allowed = psi * squareRoot(dot(implicit, implicit));
          const Real asked = (1 - psi) * squareRoot(dot(value, value));
          value = (asked > allowed ? allowed / asked : Real{} + 1.0) * value;
        }
        store(result, faces, value);
      });
}

}  // namespace

template <int C>
NormalCorrection<C>::NormalCorrection(const Grid& grid, const Schemes& schemes, const Block<C>& x,
                                      ScratchPool& scratch)
    : values_(scratch.block<C>(grid.needsCorrection() ? grid.sizes.faces : 0)) {
  if (!grid.needsCorrection()) return;
  const auto gradients = scratch.block<3 * C>(grid.sizes.values);
  gradient<C>(grid, x, *gradients);
  const double psi = schemes.laplacian == LaplacianScheme::Limited ? schemes.laplacianLimit : 1;
  correctFaces<C>(grid, psi, x, *gradients, *values_);
}

template class NormalCorrection<1>;
template class NormalCorrection<3>;

}  // namespace spindrift::fv

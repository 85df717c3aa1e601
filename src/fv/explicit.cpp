#include "fv/explicit.hpp"

#include "field/field.hpp"

namespace spindrift::fv {

template <int C>
void gradient(const Grid& grid, const Block<C>& x, const Block<3 * C>& result) {
  const GaussGradient gauss(grid);
  const Array<double> volume = grid.volume;
  grid.halo.compute(
      "fv::gradient", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        const auto integral = gauss.integral(cells, x);
        const Real perVolume = 1.0 / load(volume, cells);
        Vec<Real, 3 * C> value;
        for (int i = 0; i < 3 * C; ++i) value[i] = perVolume * integral[i / 3][i % 3];
        store(result, cells, value);
      },
      result);
  extrapolate(grid, result);
}

template void gradient<1>(const Grid&, const Block<1>&, const Block<3>&);
template void gradient<3>(const Grid&, const Block<3>&, const Block<9>&);

void interpolate(const Grid& grid, const Block<1>& x, const Array<double>& result) {
  const FaceCells cells = grid.faceCells;
  const Array<double> weight = grid.weight;
  forEachPack(
      "fv::interpolate", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        store(result, faces, cells.interpolate(faces, x, load(weight, faces))[0]);
      });
}

void flux(const Grid& grid, const Block<3>& U, const Array<double>& result) {
  const FaceCells cells = grid.faceCells;
  const Block<3> area = grid.area;
  const Array<double> weight = grid.weight;
  forEachPack(
      "fv::flux", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        store(result, faces,
              dot(load(area, faces), cells.interpolate(faces, U, load(weight, faces))));
      });
}

}  // namespace spindrift::fv

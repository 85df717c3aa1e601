#include "flow/coupling.hpp"

#include "fv/explicit.hpp"

namespace spindrift {

void addPressureForce(const Grid& grid, const fv::Equation<3>& momentum, const Field<1>& p,
                      const Block<3>& result) {
  const fv::GaussGradient gauss(grid);
  const Block<3> source = momentum.source;
  const Block<1> pressure = p.values;
  forEachPack(
      "flow::pressureForce", grid.sizes.paddedCells, SPINDRIFT_KERNEL(Rows cells) {
        store(result, cells, load(source, cells) - gauss.integral(cells, pressure)[0]);
      });
}

void splitMomentum(const Grid& grid, const fv::Equation<3>& momentum, const Field<3>& U,
                   const MomentumSplit& split) {
  const MatrixView<3> matrix = momentum.matrix.view();
  const Block<3> source = momentum.source, velocity = U.values;
  const Array<double> volume = grid.volume;
  grid.halo.compute(
      "flow::splitMomentum", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        const auto diagonal = load(matrix.diagonal, cells);
        const Real perDiagonal = 3.0 / (diagonal[0] + diagonal[1] + diagonal[2]);
        const auto residual = load(source, cells) - matrix.product(cells, velocity);
        store(split.HbyA, cells, load(velocity, cells) + perDiagonal * residual);
        store(split.rAU, cells, {load(volume, cells) * perDiagonal});
      },
      split.HbyA, split.rAU);
  extrapolate(grid, split.HbyA);
  extrapolate(grid, split.rAU);
}

void predictFlux(const Grid& grid, const FlowState& state, const MomentumSplit& split,
                 const Array<double>& memory, bool consistent, const Array<double>& rAUf) {
  const FaceCells cells = grid.faceCells;
  const Block<3> area = grid.area, U = state.U.values;
  const Array<double> weight = grid.weight, phi = state.phi;
  forEachPack(
      "flow::predictFlux", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const Real own = load(split.rAU, cells.owners[faces])[0];
        const Real other = load(split.rAU, cells.neighbours[faces])[0];
        Real w = load(weight, faces);
        // w A_P / A_f: with it, rAU_f = 1 / A_f and HbyA_f = H_f / A_f.
        if (consistent) w = w * other / (w * other + (1.0 - w) * own);
        const Real rAU = w * own + (1.0 - w) * other;
        store(rAUf, faces, rAU);
        store(phi, faces,
              dot(load(area, faces), cells.interpolate(faces, split.HbyA, w)) +
                  rAU * load(memory, faces));
      });

  const Array<double> fixed = state.U.conditions.view().normalFraction;
  const Index firstFace = grid.boundary.firstFace, firstValue = grid.boundary.firstValue;
  forEach(
      "flow::constrainFlux", grid.boundary.count, SPINDRIFT_KERNEL(Index b) {
        const Index face = firstFace + b;
        const double given = dot(load(area, Lanes<1>{face}), load(U, Lanes<1>{firstValue + b}));
        phi(face) = fixed(b) * given + (1 - fixed(b)) * phi(face);
        rAUf(face) *= 1 - fixed(b);
      });
}

void correctFlux(const Grid& grid, const FlowState& state, const Array<double>& rAUf,
                 const Block<1>& correction) {
  const FaceCells cells = grid.faceCells;
  const Block<1> p = state.p.values;
  const Array<double> conductance = grid.conductance, phi = state.phi;
  forEachPack(
      "flow::correctFlux", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        Real slope = load(conductance, faces) * cells.jump(faces, p)[0];
        if (correction.extent(0) > 0) slope += load(correction, faces)[0];
        store(phi, faces, load(phi, faces) - load(rAUf, faces) * slope);
      });
}

void correctVelocity(const Grid& grid, const FlowState& state, const MomentumSplit& split) {
  const fv::GaussGradient gauss(grid);
  const Block<3> U = state.U.values;
  const Block<1> p = state.p.values;
  const Array<double> volume = grid.volume;
  grid.halo.compute(
      "flow::correctVelocity", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        const Real perDiagonal = load(split.rAU, cells)[0] / load(volume, cells);
        store(U, cells, load(split.HbyA, cells) - perDiagonal * gauss.integral(cells, p)[0]);
      },
      U);
  state.U.conditions.applyOnFaces(U);
}

}  // namespace spindrift

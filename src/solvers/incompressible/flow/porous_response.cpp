#include "solvers/incompressible/flow/porous_response.hpp"

#include "fv/operators/gradient.hpp"
#include "fv/operators/symmetric_tensor.hpp"

namespace spindrift {

void addUnrelaxedDrag(const Grid& grid, const fv::GainAndLoss<3>& drag,
                      const fv::Equation<3>& momentum) {
  const Block<3> diagonal = momentum.matrix.view().diagonal, source = momentum.source;
  const Array<double> volume = grid.volume;
  forEach(
      "flow::unrelaxedDrag", grid.sizes.cells, SPINDRIFT_KERNEL(Index cell) {
        for (int c = 0; c < 3; ++c) {
          source(cell, c) += volume(cell) * drag(cell, c);
          diagonal(cell, c) += volume(cell) * drag(cell, 3);
        }
      });
}

PorousResponse::PorousResponse(const Coupling& coupling)
    : DiagonalResponse(coupling),
      grid_(coupling.grid),
      resistance_(allocate<Block<9>>("flow::resistance", grid_.sizes.paddedCells)),
      response_(allocate<Block<9>>("flow::porousResponse", grid_.sizes.values)),
      lagged_(allocate<Block<1>>("flow::crossFlow", grid_.sizes.faces)) {}

void PorousResponse::begin() {
  DiagonalResponse::begin();
  setToZero(resistance_);
  coupling_.sources.addResistance(coupling_.state.U, resistance_);
  for (int sweep = 0; sweep < coupling_.settings.porositySweeps; ++sweep) {
    split(false);
    applyPressure();
  }
  release();
}

void PorousResponse::split(bool followsPredictor) {
  DiagonalResponse::split(followsPredictor);
  const MomentumSplit split = split_;
  const Block<9> resistance = resistance_, response = response_;
  forEachPack(
      "flow::porousResponse", grid_.sizes.paddedCells, SPINDRIFT_KERNEL(Rows cells) {
        const Real rAU = load(split.rAU, cells)[0];
        const auto drag = rAU * load(resistance, cells);
        fv::SymmetricTensor relative({1, 1, 1}, Real{});
        relative.xx += drag[0];
        relative.xy += drag[1];
        relative.xz += drag[2];
        relative.yy += drag[4];
        relative.yz += drag[5];
        relative.zz += drag[8];
        Vec<Real, 9> tensor;
        for (int i = 0; i < 3; ++i) {
          Vec<Real, 3> unit{};
          unit[i] = rAU;
          const Vec<Real, 3> row = relative.solve(unit);
          for (int j = 0; j < 3; ++j) tensor[3 * i + j] = row[j];
        }
        store(response, cells, tensor);
        store(split.HbyA, cells, relative.solve(load(split.HbyA, cells)));
      });
  grid_.halo.exchange(response);
  grid_.halo.exchange(split.HbyA);
  extrapolate(grid_, response, split.HbyA);
}

void PorousResponse::predictFlux(const FaceTerms& terms, const Block<1>& explicitSlope,
                                 const Array<double>& rAUf) {
  DiagonalResponse::predictFlux(terms, explicitSlope, rAUf);
  const FaceCells cells = grid_.faceCells;
  const Block<9> response = response_;
  const Block<3> area = grid_.area;
  const Array<double> weight = grid_.weight;
  forEachPack(
      "flow::porousFaces", grid_.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const auto S = load(area, faces);
        const Real normal =
            dot(S, fv::along(cells.interpolate(faces, response, load(weight, faces)), S));
        store(rAUf, faces, dot(S, S) > 0.0 ? normal / dot(S, S) : Real{});
      });
}

Block<1> PorousResponse::laggedSlope(const Block<1>& explicitSlope, const Array<double>& rAUf) {
  const Block<3> gradP = coupling_.form.gradient();
  Block<1> result = lagged_;
  const FaceCells cells = grid_.faceCells;
  const Block<9> response = response_;
  const Block<3> area = grid_.area;
  const Array<double> weight = grid_.weight;
  forEachPack(
      "flow::porousCrossFlow", grid_.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const Real w = load(weight, faces), normal = load(rAUf, faces);
        const auto S = load(area, faces);
        const Real across = dot(fv::along(cells.interpolate(faces, response, w), S) - normal * S,
                                cells.interpolate(faces, gradP, w));
        const Real known = explicitSlope.extent(0) > 0 ? load(explicitSlope, faces)[0] : Real{};
        store(result, faces, {known + (normal > 0.0 ? across / normal : Real{})});
      });
  return result;
}

void PorousResponse::applyPressure() const {
  const Field<3>& U = coupling_.state.U;
  const Block<3> gradP = coupling_.form.gradient(), HbyA = split_.HbyA;
  const Block<9> response = response_;
  const Block<3> velocity = U.values;
  forEachPack(
      "flow::porousVelocity", grid_.sizes.paddedCells, SPINDRIFT_KERNEL(Rows cells) {
        store(velocity, cells,
              load(HbyA, cells) - fv::along(load(response, cells), load(gradP, cells)));
      });
  U.updateBoundary();
}

}  // namespace spindrift

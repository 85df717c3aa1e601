#include "solvers/incompressible/flow/backflow.hpp"

namespace spindrift {

void restrainBackflow(const Grid& grid, const FlowState& state, const fv::Equation<3>& momentum) {
  constexpr double iterations = 200;
  const double share = 1 - state.time / iterations;
  const Array<double> isOutlet = state.gradientOutlets, phi = state.phi;
  if (share <= 0 || isOutlet.size() == 0) return;
  const BoundaryCells cells = grid.boundaryCells;
  const BoundaryFaces faces = grid.boundary;
  const Block<3> diagonal = momentum.matrix.view().diagonal;
  forEach(
      "flow::restrainBackflow", cells.count, SPINDRIFT_KERNEL(Index i) {
        for (Index entry = cells.offsets(i); entry < cells.offsets(i + 1); ++entry) {
          const Index b = cells.faces(entry);
          const double inflow = isOutlet(b) * larger(-phi(faces.firstFace + b), 0.0);
          for (int c = 0; c < 3; ++c) diagonal(faces.cell(b), c) += share * inflow;
        }
      });
}

void lagFreeInflow(const Grid& grid, const FlowState& state, const fv::Equation<3>& momentum) {
  const BoundaryCells cells = grid.boundaryCells;
  const ConditionView<3> conditions = state.U.conditions.view();
  const Block<3> diagonal = momentum.matrix.view().diagonal, source = momentum.source;
  const Block<3> U = state.U.values;
  const Array<double> phi = state.phi;
  forEach(
      "flow::lagFreeInflow", cells.count, SPINDRIFT_KERNEL(Index i) {
        for (Index entry = cells.offsets(i); entry < cells.offsets(i + 1); ++entry) {
          const Index b = cells.faces(entry), cell = conditions.faces.cell(b);
          if (fixesFlux(conditions.type(b))) continue;
          const double inflow = (1 - conditions.normalFraction(b)) *
                                larger(-phi(conditions.faces.firstFace + b), 0.0);
          for (int c = 0; c < 3; ++c) {
            diagonal(cell, c) += inflow;
            source(cell, c) += inflow * U(cell, c);
          }
        }
      });
}

void relaxTotalPressure(const FlowState& state) {
  if (!state.p.conditions.dependOnFlow()) return;
  const ConditionView<1> conditions = state.p.conditions.view();
  const Block<1> p = state.p.values, response = state.response;
  const Block<3> U = state.U.values;
  const Array<double> phi = state.phi;
  forEach(
      "flow::relaxTotalPressure", conditions.faces.count, SPINDRIFT_KERNEL(Index b) {
        const BoundaryFaces& faces = conditions.faces;
        if (conditions.type(b) != ConditionType::TotalPressure || phi(faces.firstFace + b) >= 0)
          return;
        const Lanes<1> at{faces.firstValue + b};
        const double gain = norm(load(U, at)) * response(faces.cell(b), 0) / faces.distance(b);
        const double last = load(p, at)[0];
        conditions.value(b, 0) = last + (conditions.value(b, 0) - last) / (1 + gain);
      });
}

}  // namespace spindrift

#pragma once

#include <string>

#include "field/field.hpp"
#include "fv/terms.hpp"
#include "linalg/matrix.hpp"

namespace spindrift::fv {

/// matrix x = source
template <int C>
struct Equation {
  Equation(const std::string& label, const Grid& grid, bool singular = false)
      : matrix(label, grid.pattern, singular),
        source(allocate<Block<C>>(label, grid.sizes.paddedCells)) {}

  Matrix<C> matrix;
  Block<C> source;
};

enum class Parts { All, SourceOnly };

namespace detail {

// One thread owns one row. Each face is evaluated from both sides, which buys a fixed order of
// summation and no atomics.
template <Parts Written, int C, class Terms>
void assembleRows(const Grid& grid, const Equation<C>& equation, const Terms& terms) {
  const CellFaces faces = grid.cellFaces;
  const Array<double> offDiagonal = equation.matrix.view().offDiagonal;
  const Block<C> diagonal = equation.matrix.view().diagonal;
  const Block<C> source = equation.source;
  const Index cellCount = grid.sizes.cells;
  forEachPack(
      Written == Parts::All ? "fv::assemble" : "fv::assembleSource", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) {
        Row<doubleLanes, C> row;
        terms.addCell(cells, 1.0, row);
        for (const Rows slot : faces.slots(cells)) {
          row.neighbour = Real{};
          terms.addFace(faces.side(cells, slot), 1.0, row);
          if (Written == Parts::All) store(offDiagonal, slot, row.neighbour);
        }
        store(source, cells, row.source);
        if (Written == Parts::All) {
          const Real padding = 1.0 - below(cells, cellCount);
          Vec<Real, C> perComponent;
          for (int c = 0; c < C; ++c) perComponent[c] = row.diagonal + padding;
          store(diagonal, cells, perComponent);
        }
      });
}

// So far boundary values are unknowns like any neighbour. With x_b = share x_P + rest, their
// coefficients move to the diagonal and the source.
template <Parts Written, int C, class Terms>
void eliminateBoundary(const Grid& grid, const Equation<C>& equation, const Field<C>& field,
                       const Terms& terms) {
  const BoundaryCells cells = grid.boundaryCells;
  const ConditionView<C> conditions = field.conditions.view();
  const Array<double> offDiagonal = equation.matrix.view().offDiagonal;
  const Block<C> diagonal = equation.matrix.view().diagonal;
  const Block<C> source = equation.source;
  const Block<C> x = field.values;
  forEach(
      "fv::eliminateBoundary", cells.count, SPINDRIFT_KERNEL(Index i) {
        for (Index entry = cells.offsets(i); entry < cells.offsets(i + 1); ++entry) {
          const Index b = cells.faces(entry);
          const Lanes<1> cell{conditions.faces.cell(b)};
          const Side<1> side{cell,
                             {conditions.faces.firstFace + b, nullptr},
                             {conditions.faces.firstValue + b, nullptr},
                             1.0};
          Row<1, C> row;
          terms.addFace(side, 1.0, row);

          const auto own = load(x, cell);
          const auto share = conditions.implicitShare(b);
          const auto rest = conditions.faceValue(b, own) - scaled(own, share);
          store(source, cell, load(source, cell) - row.neighbour * rest);
          if (Written == Parts::All) {
            store(diagonal, cell, load(diagonal, cell) + row.neighbour * share);
            offDiagonal(cells.slots(entry)) = 0;
          }
        }
      });
}

}  // namespace detail

/// Makes the equation say that the terms sum to zero, under the field's conditions. With
/// SourceOnly, the matrix is known to be unchanged and is not written.
template <Parts Written = Parts::All, int C, class Terms>
void assemble(const Grid& grid, const Equation<C>& equation, const Field<C>& field,
              const Terms& terms) {
  detail::assembleRows<Written>(grid, equation, terms);
  detail::eliminateBoundary<Written>(grid, equation, field, terms);
}

}  // namespace spindrift::fv

#pragma once

#include <string>

#include "fv/field/field.hpp"
#include "fv/operators/terms.hpp"
#include "linalg/system/matrix.hpp"

namespace spindrift::fv {

/// matrix x = source
template <int C>
struct Equation {
  Equation(const std::string& label, const Grid& grid, bool singular = false,
           Precision precision = Precision::Double)
      : matrix(label, grid.pattern, singular, precision),
        source(allocate<Block<C>>(label, grid.sizes.paddedCells)) {}

  /// In the memory of an equation with more components, which it takes turns with.
  template <int Other>
  explicit Equation(const Equation<Other>& lender)
      : matrix(lender.matrix), source(lender.source.data(), lender.source.extent(0)) {}

  Matrix<C> matrix;
  Block<C> source;
};

enum class Parts { All, SourceOnly };

namespace detail {

// What relaxing by `factor` adds to a diagonal, having made it dominant.
template <class Number>
SPINDRIFT_INLINE Number relaxationOf(Number diagonal, Number offDiagonalSum, double factor) {
  return larger(magnitude(diagonal), offDiagonalSum) * (1 / factor) - diagonal;
}

// A cell's diagonal, as its boundary faces add their parts. As in OpenFOAM, relaxation counts each
// part by its largest component, and then takes it out by its smallest.
template <int C>
struct BoundaryDiagonal {
  double own;  // Without the boundary.
  Vec<double, C> parts{};
  double largestParts = 0;
  double smallestParts = 0;

  SPINDRIFT_INLINE void add(const Row<1, C>& face, const Vec<double, C>& share) {
    const double assembled = face.diagonal - face.lumped;
    double largest = 0, smallest = assembled + face.neighbour * share[0];
    for (int c = 0; c < C; ++c) {
      const double part = assembled + face.neighbour * share[c];
      parts[c] += part;
      largest = larger(largest, magnitude(part));
      smallest = smaller(smallest, part);
    }
    own -= assembled;
    largestParts += largest;
    smallestParts += smallest;
  }

  SPINDRIFT_INLINE double relaxation(double offDiagonalSum, double factor) const {
    return relaxationOf(own + largestParts, offDiagonalSum, factor) + largestParts - smallestParts;
  }
};

template <int C, class Terms>
struct Assembly {
  CellFaces faces;
  BoundaryCells boundary;
  ConditionView<C> conditions;
  Terms terms;
  MatrixView<C> A;
  Block<C> sources, x;
  double relaxation;
  Index cellCount;
  bool isExact;  // The terms are in double precision.
};

// So far boundary values are unknowns like any neighbour. With x_b = share x_P + rest, their
// coefficients move to the diagonal and the source.
template <Parts Written, int C, class Terms>
SPINDRIFT_INLINE void eliminateBoundary(const Assembly<C, Terms>& assembly, Lanes<1> cell) {
  const auto& [faces, boundary, conditions, terms, A, sources, x, relaxation, cellCount, isExact] =
      assembly;
  const Index first = boundary.offsetsByCell(cell.first),
              last = boundary.offsetsByCell(cell.first + 1);
  if (first == last) return;
  const auto own = load(x, cell);
  auto source = load(sources, cell);
  BoundaryDiagonal<C> diagonal{A.diagonal(cell.first, 0)};
  for (Index entry = first; entry < last; ++entry) {
    const Index b = boundary.faces(entry);
    const Side<1> side{cell,
                       {conditions.faces.firstFace + b, nullptr},
                       {conditions.faces.firstValue + b, nullptr},
                       1.0};
    Row<1, C> row;
    terms.addFace(side, 1.0, row);
    const auto share = conditions.implicitShare(b);
    source -= row.neighbour * (conditions.faceValue(b, own) - scaled(own, share));
    diagonal.add(row, share);
  }
  double extra = 0;
  if (Written == Parts::All && relaxation > 0) {
    double offDiagonalSum = 0;
    for (const Lanes<1> slot : faces.slots(cell))
      offDiagonalSum += magnitude(load(A.offDiagonal, slot));
    extra = diagonal.relaxation(offDiagonalSum, relaxation);
  }
  store(sources, cell, source + extra * own);
  for (int c = 0; Written == Parts::All && c < C; ++c)
    A.diagonal(cell.first, c) = diagonal.own + diagonal.parts[c] + extra;
}

// One thread owns one row. Each face is evaluated from both sides, which buys a fixed order of
// summation and no atomics. Rows on the boundary are relaxed once they are complete.
template <Parts Written, int C, class Terms>
SPINDRIFT_INLINE void assembleRows(const Assembly<C, Terms>& assembly, Rows cells) {
  const auto& [faces, boundary, conditions, terms, A, sources, x, relaxation, cellCount, isExact] =
      assembly;
  Row<doubleLanes, C> row;
  Real offDiagonalSum{}, interior = Real{} + 1.0;
  terms.addCell(cells, 1.0, row);
  for (const Rows slot : faces.slots(cells)) {
    const auto side = faces.side(cells, slot);
    row.neighbour = Real{};
    terms.addFace(side, 1.0, row);
    const Real inner = below(side.neighbour, conditions.faces.firstValue);
    Real kept = inner * row.neighbour;
    if (A.offDiagonal.isSingle()) {
      // The diagonal makes up for the rounding, so that the row's sum stays exact. The source makes
      // up for the rest at the present x, so that only the correction to x feels it.
      const Real lost = kept - A.offDiagonal.template rounded<doubleLanes>(kept);
      kept -= lost;
      row.diagonal += lost;
      if (isExact) row.source -= lost * (load(x, side.neighbour) - load(x, cells));
    }
    if (Written != Parts::All) continue;
    store(A.offDiagonal, slot, kept);
    offDiagonalSum += magnitude(kept);
    interior *= inner;
  }
  if (Written == Parts::All && relaxation > 0) {
    const Real extra = interior * relaxationOf(row.diagonal, offDiagonalSum, relaxation);
    row.diagonal += extra;
    row.source += extra * load(x, cells);
  }
  store(sources, cells, row.source);
  if (Written == Parts::All) {
    const Real padding = 1.0 - below(cells, cellCount);
    Vec<Real, C> perComponent;
    for (int c = 0; c < C; ++c) perComponent[c] = row.diagonal + padding;
    store(A.diagonal, cells, perComponent);
  }
  if (boundary.offsetsByCell(cells.first) == boundary.offsetsByCell(cells.first + doubleLanes))
    return;
  for (int lane = 0; lane < doubleLanes; ++lane)
    eliminateBoundary<Written>(assembly, Lanes<1>{cells.first + lane});
}

}  // namespace detail

/// Makes the equation say that the terms sum to zero, under the field's conditions. With
/// SourceOnly, the matrix is known to be unchanged and is not written.
///
/// A `relaxation` above 0 raises the diagonal D to D' = max(|D|, sum |a_N|) / relaxation, and the
/// source by (D' - D) x.
template <Parts Written = Parts::All, int C, class Terms>
void assemble(const Grid& grid, const Equation<C>& equation, const Field<C>& field,
              const Terms& terms, double relaxation = 0) {
  const MatrixView<C>& A = equation.matrix.view();
  const detail::Assembly<C, Terms> assembly{grid.cellFaces,
                                            grid.boundaryCells,
                                            field.conditions.view(),
                                            terms,
                                            A,
                                            equation.source,
                                            field.values,
                                            relaxation,
                                            grid.sizes.cells,
                                            !terms.isRounded()};
  if (Written == Parts::All)
    noteFootprint("fv::assemble", grid.cellFaces, terms, A.offDiagonal, A.diagonal,
                  equation.source);
  forEachPack(
      Written == Parts::All ? "fv::assemble" : "fv::assembleSource", grid.sizes.paddedCells,
      SPINDRIFT_KERNEL(Rows cells) { detail::assembleRows<Written>(assembly, cells); });
}

}  // namespace spindrift::fv

#pragma once

#include "fv/grid/grid.hpp"

namespace spindrift {

/// For each of some coarse items, the fine ones that it is made of.
struct Members {
  Array<Index> offsets;
  Array<Index> items;
};

/// Carries values between a grid and a coarser one that was agglomerated from it. It sets neither
/// ghosts nor, unless it says so, boundary values.
class Transfer {
 public:
  /// The grids must outlive it. A fine face that points against its coarse one is complemented.
  Transfer(const Grid& fine, const Grid& coarse, const std::vector<Index>& coarseCellOfCell,
           const HostGraph& facesOfCoarseFace);

  /// By volume, for each component.
  void average(const Components<double>& fine, const Components<double>& coarse) const;

  /// coarse = the sum of the fine cells' values - own
  void sumLess(const Array<double>& fine, const Array<double>& own,
               const Array<double>& coarse) const;

  void sumFlux(const Array<double>& fine, const Array<double>& coarse) const;

  const Array<Index>& coarseCellOfCell() const { return coarseCellOfCell_; }

 private:
  const Grid& fine_;
  const Grid& coarse_;
  Array<Index> coarseCellOfCell_;
  Members cells_;
  Members faces_;
};

}  // namespace spindrift

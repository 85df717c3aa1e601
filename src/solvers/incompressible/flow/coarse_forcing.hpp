#pragma once

#include <vector>

#include "fv/operators/assemble.hpp"
#include "physics/sources/rotating_frames.hpp"
#include "solvers/incompressible/flow/pressure_form.hpp"

namespace spindrift {

/// How many residuals a flow has: a column of padded cells for each component of U, and then one
/// for each scalar.
inline Index residualCount(const Grid& grid, const FlowSettings& settings) {
  return grid.sizes.paddedCells * static_cast<Index>(3 + settings.allScalars().size());
}

/// What makes the equations of a coarse grid those of a finer one, about the fields that it took
/// from that. It begins as zero.
class CoarseForcing {
 public:
  /// The grid must outlive it.
  CoarseForcing(const Grid& grid, const FlowSettings& settings);

  /// From now on the fluxes are the present ones, plus what the changes of U and p make of them.
  void anchorFluxes(const FlowState& state, const RotatingFrames& frames,
                    const PressureForm& form) const;

  /// `stratification` is N^2 / Pr_t by cell.
  void restrainWaves(const Array<double>& stratification) const;

  /// Whether the flow turns with a frame, or is buoyant.
  bool hasWaves() const { return turning_.size() + layering_.size() > 0; }

  void addTo(const fv::Equation<3>& momentum, const Block<3>& U) const;

  Array<double> sources;         ///< Laid out as the residuals are.
  std::vector<Block<1>> starts;  ///< Of the scalars.
  Array<double> departure;       ///< By face: phi - S . U_f at the start.
  Array<double> damping;         ///< By face: Rhie and Chow's at the start.

 private:
  const Grid& grid_;
  // Coriolis' and the buoyant force lag, so a coarse cell's long step would make their waves grow.
  // These are rates of inertia against that, by cell. Each is empty without its force.
  Array<double> turning_, layering_;
};

}  // namespace spindrift

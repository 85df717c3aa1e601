#pragma once

#include "field/field.hpp"
#include "settings/flow.hpp"

namespace spindrift {

/// The unknowns of incompressible flow at one time, and what the time scheme remembers.
struct FlowState {
  /// Starts from the settings' initial formulas.
  FlowState(const Grid& grid, const FlowSettings& settings, const FlowConditions& conditions,
            double start);

  bool keepsPrevious() const { return previousPhi.size() > 0; }

  double time;
  Field<3> U;
  Field<1> p;         ///< Pressure over density.
  Array<double> phi;  ///< Volume flux out of each face's owner.

  Block<3> previousU;  ///< One step earlier, if the scheme needs it.
  Array<double> previousPhi;
  double previousStep = 0;  ///< 0 until the previous level is set.
  bool untouched = true;    ///< No step has led here.
};

}  // namespace spindrift

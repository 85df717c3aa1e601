#pragma once

#include <map>
#include <string>

#include "physics/carried_scalar.hpp"
#include "physics/turbulence.hpp"
#include "settings/flow.hpp"

namespace spindrift {

/// The unknowns of incompressible flow at one time, and what the time scheme remembers.
struct FlowState {
  /// Starts from the settings' initial formulas. `wallDistances`, by the input's cells, is needed
  /// for turbulence, and `filter` for a model that resolves eddies.
  FlowState(const Grid& grid, const FlowSettings& settings, const FlowConditions& conditions,
            double start, const std::vector<double>& wallDistances = {},
            const FilterGeometry& filter = {});

  /// Evaluates the conditions that depend on time.
  void setConditionsTime(double at) const;

  bool keepsPrevious() const { return previousPhi.size() > 0; }

  /// The model's fields, and then the carried ones.
  std::vector<const Scalar*> allScalars() const;

  /// p, with its hydrostatic part if p itself is p_rgh.
  const Block<1>& pressure() const { return wholePressure.size() > 0 ? wholePressure : p.values; }

  double time;
  Field<3> U;
  Field<1> p;         ///< Pressure over density.
  Array<double> phi;  ///< Volume flux out of each face's owner.
  TurbulentFields turbulence;
  std::vector<WallFunction> walls;  ///< By patch.
  Block<1> wallDistance;
  std::map<std::string, double> forcing;  ///< The pressure gradient of each mean_velocity.

  Block<3> previousU;  ///< One step earlier, if the scheme needs it.
  Array<double> previousPhi;
  double previousStep = 0;  ///< 0 until the previous level is set.
  bool untouched = true;    ///< No step has led here.
  bool fluxGiven = false;   ///< phi need not be made from U.
  bool restored = false;    ///< It was read, and so needs no preparing.

  std::vector<CarriedState> scalars;
  // These follow from the fields, once there is a solver.
  Viscosity nu;
  MaterialValue porosity = 1;
  Block<1> wholePressure;
};

}  // namespace spindrift

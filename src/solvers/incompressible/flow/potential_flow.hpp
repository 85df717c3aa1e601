#pragma once

#include <optional>

#include "fv/operators/field_report.hpp"
#include "solvers/incompressible/flow/closed_domain.hpp"
#include "solvers/incompressible/flow/pressure_correction.hpp"

namespace spindrift {

/// Takes the gradient of a potential off phi, so that it is free of divergence, and sets U from
/// that. The potential is zero where the pressure is fixed. From rest, the result is potential
/// flow.
FieldReport<1> solvePotentialFlow(const Grid& grid, const FlowSettings& settings,
                                  const FlowState& state, const PressureCorrection& pressure,
                                  ScratchPool& scratch);

/// The same for fluxes that are nearly in balance, in one short solve.
void balanceRoughly(const Grid& grid, const FlowState& state, const PressureCorrection& pressure,
                    ScratchPool& scratch);

}  // namespace spindrift

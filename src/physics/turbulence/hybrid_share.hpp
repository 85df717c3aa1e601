#pragma once

#include "physics/turbulence/turbulence.hpp"

namespace spindrift {

/// DEShybrid's share of its second scheme, in cells and ghosts: near 0 among resolved eddies, and
/// near 1 where the flow is modelled or free of vorticity.
void findHybridShare(const HybridBlend& blend, const TurbulentFields& fields,
                     const MixedBlock<9>& gradU, const Viscosity& nu, const Block<1>& share);

}  // namespace spindrift

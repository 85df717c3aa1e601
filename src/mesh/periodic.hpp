#pragma once

#include <vector>

#include "core/errors.hpp"
#include "mesh/geometry.hpp"

namespace spindrift {

/// Two boundary faces that are one face of the periodic domain.
struct PeriodicPair {
  Index face;
  Index partnerFace;
  Vec3 translation;  ///< Carries `face` onto `partnerFace`.
};

/// Pairs the faces of all periodic patches by position, each pair once. Throws InputError if two
/// partner patches are not translations of each other. `source` names the mesh in that message.
std::vector<PeriodicPair> pairPeriodicFaces(const HostMesh& mesh, const MeshGeometry& geometry,
                                            const Location& source = {});

}  // namespace spindrift

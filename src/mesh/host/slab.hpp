#pragma once

#include <vector>

#include "mesh/host/host_mesh.hpp"
#include "parallel/mpi/blocks.hpp"

namespace spindrift {

/// A mesh as files hold it, cut across ranks: each has the next few points and the next few faces,
/// which need have nothing to do with each other. Members are named as in HostMesh, but the numbers
/// of points and cells in them are global.
struct MeshSlab {
  struct Zone {
    std::string name;
    std::vector<GlobalIndex> members;  ///< Some of them.
  };

  Communicator ranks;
  GlobalIndex cells = 0;
  std::vector<Vec3> points = {};
  std::vector<Index> faceOffsets = {0};
  std::vector<GlobalIndex> facePoints = {};
  std::vector<GlobalIndex> owner = {};
  std::vector<GlobalIndex> neighbour = {};
  std::vector<Patch> patches = {};  ///< Their starts and sizes count this rank's faces.
  std::vector<Zone> cellZones = {};

  Index faceCount() const { return static_cast<Index>(owner.size()); }
  Index interiorFaceCount() const { return static_cast<Index>(neighbour.size()); }
};

/// Sets the patches' starts and sizes for a rank that holds the faces with these rising numbers.
/// Their whole sizes are kept.
void fitPatches(const std::vector<GlobalIndex>& faces, GlobalIndex wholeInteriorFaces,
                std::vector<Patch>& patches);

/// The slab of a mesh that the first rank holds whole. The others pass an empty one.
MeshSlab slabFromFirstRank(const HostMesh& whole, const Communicator& ranks);

/// Each rank gets the cells that `rankOfCell`, given in even blocks, assigns it.
HostMesh distribute(const MeshSlab& slab, const std::vector<int>& rankOfCell);

/// Each rank gets an even block of consecutive cells.
HostMesh distribute(const MeshSlab& slab);

/// The reverse, with points and faces in even blocks.
MeshSlab collect(const HostMesh& share);

/// The memory that distribute(collect(share)) takes at its peak.
double bytesToRedistribute(const HostMesh& share);

}  // namespace spindrift

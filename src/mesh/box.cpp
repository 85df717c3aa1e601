#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "mesh/generator.hpp"
#include "mesh/grading.hpp"
#include "mesh/lattice.hpp"

namespace spindrift {
namespace {

std::vector<double> coordinates(const BoxSpec& box, int axis) {
  const double min = box.min[axis];
  const double max = box.max[axis];
  if (!(max > min && std::isfinite(max - min))) {
    throw InputError(box.where,
                     fmt::format("the box's max must be finite and above its min, but {} "
                                 "runs from {} to {}",
                                 "xyz"[axis], min, max));
  }
  std::vector<double> places = divideEdge(box.cells[axis], box.grading[axis], box.where);
  for (double& place : places) place = min + place * (max - min);
  places.back() = max;
  return places;
}

// The name of each side's patch, or nothing where no patch lists it.
std::array<std::string, 6> claimSides(const BoxSpec& box) {
  std::array<std::string, 6> claimedBy;
  for (const BoxPatch& patch : box.patches) {
    if (patch.name.empty() || patch.sides.empty()) {
      throw InputError(patch.where,
                       fmt::format("patch '{}' needs a name and at least one side", patch.name));
    }
    for (const int side : patch.sides) {
      if (!claimedBy.at(side).empty()) {
        throw InputError(patch.where,
                         fmt::format("side {} is listed twice, in patches '{}' and '{}'",
                                     boxSideNames[side], claimedBy[side], patch.name));
      }
      if (box.periodic[side / 2] && patch.sides.size() > 1) {
        throw InputError(patch.where,
                         fmt::format("side {} is periodic, so it cannot share patch '{}'",
                                     boxSideNames[side], patch.name),
                         {"give it a patch of its own, or leave it out"});
      }
      claimedBy[side] = patch.name;
    }
  }
  return claimedBy;
}

void addPatches(const BoxSpec& box, std::array<std::string, 6> names, HostMesh& mesh) {
  std::vector<BoxPatch> patches = box.patches;
  for (int side = 0; side < 6; ++side) {
    if (!names[side].empty()) continue;
    names[side] = boxSideNames[side];
    patches.push_back({names[side], {side}, box.where});
  }

  const Lattice lattice{box.cells};
  std::set<std::string> used;
  for (const BoxPatch& spec : patches) {
    if (!used.insert(spec.name).second) {
      throw InputError(spec.where, fmt::format("two patches are named '{}'", spec.name),
                       {"a side that no patch lists becomes a patch with the side's name"});
    }
    Patch patch{spec.name};
    patch.start = mesh.faceCount();
    for (const int side : spec.sides) {
      lattice.forEachCellOn(side, [&](const Ijk& at) {
        mesh.addFace(lattice.sidePoints(at, side), lattice.cell(at));
      });
      if (box.periodic[side / 2]) {
        patch.type = "cyclic";
        patch.partner = names[side ^ 1];
      }
    }
    patch.size = mesh.faceCount() - patch.start;
    mesh.patches.push_back(patch);
  }
}

}  // namespace

HostMesh generateMesh(const BoxSpec& box) {
  LatticeSizes sizes;
  sizes.add(box.cells, box.where);
  const std::array<std::string, 6> sideNames = claimSides(box);
  const std::vector<double> x = coordinates(box, 0);
  const std::vector<double> y = coordinates(box, 1);
  const std::vector<double> z = coordinates(box, 2);

  const Lattice lattice{box.cells};
  HostMesh mesh = sizes.startMesh();
  forEachIjk({}, lattice.points(), [&](const Ijk& at) {
    mesh.points.push_back({x[at[0]], y[at[1]], z[at[2]]});
  });
  forEachIjk({}, box.cells, [&](const Ijk& at) {
    for (int axis = 0; axis < 3; ++axis) {
      Ijk next = at;
      if (++next[axis] == box.cells[axis]) continue;
      mesh.addFace(lattice.sidePoints(at, 2 * axis + 1), lattice.cell(at));
      mesh.neighbour.push_back(lattice.cell(next));
    }
  });
  addPatches(box, sideNames, mesh);
  return mesh;
}

}  // namespace spindrift

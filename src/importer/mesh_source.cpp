#include <fmt/format.h>

#include "importer/sections.hpp"
#include "io/polymesh_boundary.hpp"

namespace spindrift::foam {
namespace {

const Names patchTypes = {"patch", "wall", "empty", "symmetry", "symmetryPlane", "wedge", "cyclic"};

// As in OpenFOAM, a mesh in a time's folder hides earlier ones.
std::optional<std::string> findPolyMesh(const Folder& folder) {
  Names places = {"constant/polyMesh", "constant/polyMesh.orig"};
  for (const auto& [time, name] : timesIn(folder.root)) {
    if (time <= folder.startTime) places.insert(places.begin(), name + "/polyMesh");
  }
  for (const std::string& place : places) {
    if (folder.find({place + "/faces", place + "/owner"})) return place;
    if (const auto moved = folder.find({place + "/points"})) {
      throw InputError({folder.root / *moved}, "points without their faces are not supported",
                       {"if the mesh has moved, copy them into constant/polyMesh"});
    }
  }
  return std::nullopt;
}

Yaml fromPolyMesh(Folder& folder, const std::string& place) {
  folder.meshFolder = place;
  const std::string boundary = place + "/boundary";
  for (const auto& [patch, where] :
       listPatches(folder.root / folder.find({boundary}).value_or(boundary))) {
    folder.patches.push_back({patch, where});
  }
  for (FolderPatch& each : folder.patches) {
    if (each.patch.type != "mappedPatch") continue;
    const Items items = folder.reader.items(each.where.file);
    const Items& list = items.empty() ? items : items.back().items;
    for (std::size_t i = 1; i < list.size(); ++i) {
      if (list[i - 1].text == each.patch.name && list[i].is(Item::Kind::Dictionary))
        each.mapping = *list[i].dictionary;
    }
  }
  if (const auto file = folder.find({place + "/cellZones"})) {
    const Items items = folder.reader.items(folder.root / *file);
    for (const Item& item : items.empty() ? items : items.back().items) {
      if (item.isName()) folder.meshZones.push_back(item.text);
    }
  }
  return Yaml::map({{"file", place}}).at({folder.root / place});
}

// The blocks of such a case are only the start of its mesh.
void checkOtherMeshers(Folder& folder, bool meshOnly) {
  for (const std::string tool : {"snappyHexMesh", "foamyHexMesh", "extrudeMesh", "mirrorMesh",
                                 "refineMesh", "createPatch", "createBaffles"}) {
    const auto file = folder.find({"system/" + tool + "Dict"});
    if (!file) continue;
    const Problem problem{{folder.root / *file},
                          fmt::format("the case has no polyMesh, and its mesh needs {}", tool),
                          {"mesh it with OpenFOAM first, or remove this file if it is not in use"}};
    if (!meshOnly) throw InputError({problem});
    folder.report.warn(problem);
  }
}

Yaml fromBlockMeshDict(Folder& folder, bool meshOnly) {
  checkOtherMeshers(folder, meshOnly);
  const auto file = folder.find({"system/blockMeshDict", "constant/polyMesh/blockMeshDict"});
  if (!file) {
    throw InputError(
        {folder.root}, "the case has no polyMesh, and no system/blockMeshDict to build one from",
        {folder.find({"processor0"}) ? "reconstructParMesh joins that of the processor folders"
                                     : "mesh it first, as its Allrun does"});
  }
  folder.notes.push_back("mesh: built from " + *file);
  const Dictionary blockMeshDict = folder.read(*file);
  return translateBlocks(folder, blockMeshDict).at(blockMeshDict.place());
}

void refuseMovingMesh(Folder& folder) {
  const auto file = folder.find({"constant/dynamicMeshDict"});
  if (!file || folder.application != Application::Pimple) return;
  const Dictionary motion = folder.read(*file);
  requireUsual(motion, {{"dynamicFvMesh", "staticFvMesh"}});
  for (const char* part : {"mover", "topoChanger"})
    requireUsual(motion.section(part), {{"type", "none"}});
}

}  // namespace

Yaml translateMesh(Folder& folder, bool meshOnly) {
  folder.report.attempt([&] { refuseMovingMesh(folder); });
  const std::optional<std::string> place = findPolyMesh(folder);
  Yaml mesh = place ? fromPolyMesh(folder, *place) : fromBlockMeshDict(folder, meshOnly);
  for (const FolderPatch& each : folder.patches) {
    const std::string& type = each.patch.type;
    // Mapping matters only through a condition that uses it.
    if (contains(patchTypes, type) || type == "mappedPatch" || type == "mappedWall" ||
        each.patch.size == 0)
      continue;
    folder.report.attempt([&] {
      refuse(each.where, "the patch type", type, patchTypes, "cyclic, with faces that match");
    });
  }
  readTopoSets(folder);
  for (const auto& [name, set] : folder.cellSets) {
    if (place || !set.isZone) continue;
    if (!set.problem) folder.addedZones[name] = set.selection;
    if (set.problem && meshOnly) folder.report.warn(*set.problem);
  }
  return mesh;
}

}  // namespace spindrift::foam

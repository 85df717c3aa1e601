#include "case/binding/motions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/binding/motion_checks.hpp"
#include "case/binding/motion_samples.hpp"
#include "case/binding/selections.hpp"
#include "case/sections/condition_syntax.hpp"

namespace spindrift::config {
namespace {

using Marks = std::vector<bool>;

Marks selectPatchesWithFaces(const Entry& list, const HostMesh& mesh) {
  const std::size_t errorsBefore = list.report().errorCount();
  Marks selected = selectPatches(list, mesh);
  GlobalIndex faces = 0;
  for (std::size_t i = 0; i < selected.size(); ++i)
    faces += selected[i] ? mesh.patches[i].wholeSize() : 0;
  if (list && faces == 0 && list.report().errorCount() == errorsBefore)
    list.error("these patches have no faces");
  return selected;
}

void bindSliding(const Entry& entry, MotionSettings& motion, const Case& loaded) {
  const std::vector<Patch>& patches = loaded.mesh.patches;
  Marks& sliding = motion.fading.sliding = selectPatches(entry["sliding"], loaded.mesh);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const Patch& patch = patches[i];
    if (motion.patches[i] && sliding[i])
      entry["sliding"].error(quote(patch.name) + " is among the patches that move");
    if (motion.patches[i] && patch.isWedge())
      entry["patches"].error(quote(patch.name) + " is a side of a wedge, which can only slide");
    const bool slips = loaded.conditions.U[i].type == ConditionType::Slip && !motion.patches[i];
    if (slips || patch.isWedge() || patch.role() != PatchRole::Physical) sliding[i] = true;
  }
}

// The sum of d d^T over the ways d that a motion takes its patches, by rows.
std::array<Vec3, 3> waysOf(const MotionSettings& motion, const Case& loaded) {
  std::array<Vec3, 3> sum{};
  const auto add = [&](const Vec3& way) {
    for (int c = 0; c < 3; ++c) sum[c] += way[c] * way;
  };
  const Marks driven = drivenFaces(motion, loaded.mesh);
  for (const double share : {0.137, 0.419, 0.863}) {
    const MotionDisplacement displacement(
        motion, loaded.time.start + share * (loaded.time.end - loaded.time.start));
    for (Index face = loaded.mesh.interiorFaceCount(); face < loaded.mesh.faceCount(); ++face) {
      if (!driven[face]) continue;
      const Vec3& centre = loaded.geometry.faceCentres[face];
      add(displacement(centre));
      if (!motion.body) continue;
      for (const Vec3& direction : motion.body->directions) add(direction);
      for (const Vec3& axis : motion.body->axes) {
        const Vec3 way = cross(axis, centre - motion.body->centreOfRotation);
        if (norm(way) > 0) add(way / norm(way));
      }
    }
  }
  for (Vec3& row : sum) loaded.mesh.ranks.combine(row.components, 3);
  return sum;
}

// The motion has to fade towards a patch that it runs into, so that one stays put.
void holdPatchesInTheWay(MotionSettings& motion, const Case& loaded) {
  const std::array<Vec3, 3> ways = waysOf(motion, loaded);
  for (std::size_t i = 0; i < loaded.mesh.patches.size(); ++i) {
    const Patch& patch = loaded.mesh.patches[i];
    if (!motion.fading.sliding[i] || patch.isWedge() || patch.role() != PatchRole::Physical)
      continue;
    Vec2 sums{};
    for (Index face = patch.start; face < patch.start + patch.size; ++face) {
      const Vec3& S = loaded.geometry.faceAreas[face];
      const Vec3 along{dot(ways[0], S), dot(ways[1], S), dot(ways[2], S)};
      sums += Vec2{dot(S, along) / norm(S), norm(S) * (ways[0][0] + ways[1][1] + ways[2][2])};
    }
    loaded.mesh.ranks.combine(sums.components, 2);
    if (sums[0] > 0.01 * sums[1]) motion.fading.sliding[i] = false;
  }
}

// A body that names none has all the freedom that the mesh leaves it.
void bindBody(const Entry& entry, BodySettings& body, const Case& loaded) {
  const MeshFreedom freedom = freedomOf(loaded);
  if (!entry["moves_along"]) body.directions = freedom.directions;
  if (!entry["turns_about"] && entry["inertia"]) body.axes = freedom.axes;
}

void bindMotion(const Entry& entry, MotionSettings& motion, const Case& loaded) {
  using Part = MotionSettings::Part;
  if (motion.part == Part::Zone) motion.cells = selectCells(entry, loaded);
  const bool deforms = motion.part == Part::Patches;
  motion.patches =
      selectPatchesWithFaces(deforms ? entry["patches"] : entry["body"]["patches"], loaded.mesh);
  motion.fading.sliding.resize(loaded.mesh.patches.size());
  if (deforms) bindSliding(entry, motion, loaded);
  if (motion.body) bindBody(entry["body"], *motion.body, loaded);
  if (deforms) holdPatchesInTheWay(motion, loaded);
}

Carried carriedOn(const Patch& patch, const Boundary* boundary, const Condition& U, bool isHeld) {
  if (patch.isSymmetry()) return Carried::Across;
  if (boundary == nullptr || (patch.isInterface() && !patch.isWall())) return Carried::No;
  const Entry given = boundary->entry["U"];
  if (conditionName(given) == movingWall) return Carried::Wholly;
  if (U.type == ConditionType::Slip) return Carried::Across;
  if (!patch.isWall() || !fixesFlux(U.type)) return Carried::No;
  return given || isHeld ? Carried::Across : Carried::Wholly;
}

void carryVelocities(const Entry& section, const std::vector<const Boundary*>& byPatch,
                     Case& loaded) {
  const HostMesh& mesh = loaded.mesh;
  Marks held(mesh.patches.size());
  for (const Entry& entry : section.members()) {
    const Marks stationary = selectPatches(entry["stationary"], mesh),
                sliding = selectPatches(entry["sliding"], mesh);
    for (std::size_t i = 0; i < held.size(); ++i) {
      held[i] = held[i] || stationary[i] || sliding[i];
      if (!stationary[i] || byPatch[i] == nullptr) continue;
      if (conditionName(byPatch[i]->entry["U"]) == movingWall) {
        entry["stationary"].error(
            fmt::format("{} has U: {}", quote(mesh.patches[i].name), movingWall),
            {"remove one of the two"});
      }
    }
  }
  for (std::size_t i = 0; i < held.size(); ++i) {
    Condition& U = loaded.conditions.U[i];
    if (mesh.patches[i].wholeSize() > 0)
      U.carried = carriedOn(mesh.patches[i], byPatch[i], U, held[i]);
  }
}

// Without a motion, noSlip is the default, so a case may well be left with it by mistake.
void refuseWallsLeftBehind(const Entry& entry, const MotionSettings& motion,
                           const std::vector<const Boundary*>& byPatch, const Case& loaded) {
  const HostMesh& mesh = loaded.mesh;
  const Marks driven = drivenFaces(motion, mesh);
  const Marks stationary = selectPatches(entry["stationary"], mesh);
  for (std::size_t i = 0; i < mesh.patches.size(); ++i) {
    if (byPatch[i] == nullptr || stationary[i] || !mesh.patches[i].isWall()) continue;
    const Entry U = byPatch[i]->entry["U"];
    const auto first = driven.begin() + mesh.patches[i].start;
    if (conditionName(U) != "noSlip" ||
        !mesh.ranks.any(std::count(first, first + mesh.patches[i].size, true) > 0))
      continue;
    U.error(fmt::format("with noSlip, {} would not drag the fluid along as motion.{} moves it",
                        quote(mesh.patches[i].name), motion.name),
            {"remove U if it should, or else give U: [0, 0, 0]"});
  }
}

}  // namespace

bool bindMotions(const Entry& section, const std::vector<const Boundary*>& byPatch, Case& loaded) {
  if (!section) return true;
  const Report& report = section.report();
  const std::size_t errorsBefore = report.errorCount();
  for (MotionSettings& motion : loaded.flow.motions)
    bindMotion(section[motion.name], motion, loaded);
  if (report.errorCount() > errorsBefore) return false;
  carryVelocities(section, byPatch, loaded);
  for (const MotionSettings& motion : loaded.flow.motions) {
    checkMotion(section[motion.name], motion, loaded);
    if (loaded.flow.isAccurate())
      refuseWallsLeftBehind(section[motion.name], motion, byPatch, loaded);
  }
  return report.errorCount() == errorsBefore;
}

}  // namespace spindrift::config

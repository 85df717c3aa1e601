#include "case/sections/mesh_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace spindrift::config {
namespace {

std::string someOf(Names names) {
  constexpr std::size_t shown = 10;
  const std::string more =
      names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "";
  names.resize(std::min(names.size(), shown));
  return fmt::format("{}{}", fmt::join(names, ", "), more);
}

// One line for each patch with layers, or for a surface all of whose patches have the same.
void judgeLayers(const MesherSpec& spec, const GeneratedMesh& made, MeshFindings& findings) {
  std::map<std::pair<std::string, int>, PatchOutcome> sums;
  for (std::size_t i = 0; i < spec.patches.size(); ++i) {
    const MesherPatch& patch = spec.patches[i];
    const PatchOutcome& own = made.patches[i];
    if (patch.layers.count == 0 || own.area == 0) continue;
    const auto differs = [&](const MesherPatch& other) {
      return other.groups == patch.groups && other.layers.count != patch.layers.count;
    };
    const bool isAlone =
        patch.groups.empty() || std::any_of(spec.patches.begin(), spec.patches.end(), differs);
    PatchOutcome& sum = sums[{isAlone ? patch.name : patch.groups.front(), patch.layers.count}];
    sum = {sum.area + own.area, sum.layeredArea + own.layeredArea,
           sum.firstHeight + own.firstHeight, sum.thickness + own.thickness,
           sum.askedThickness + own.askedThickness};
  }
  for (const auto& [key, sum] : sums) {
    const double share = 100 * sum.thickness / sum.askedThickness;
    findings.notes.push_back(
        fmt::format("layers on {}: {} on {:.1f}% of it; on average the first is {:.3g} m high and "
                    "all are {:.3g} m, which is {:.0f}% of what was asked",
                    key.first, key.second, 100 * sum.layeredArea / sum.area,
                    sum.firstHeight / sum.area, sum.thickness / sum.area, share));
    if (share > 70) continue;
    findings.warnings.emplace_back(
        fmt::format(
            "the layers on {} are all there, but have room for only {:.0f}% of their heights",
            quote(key.first), share),
        "ask for fewer or thinner layers, or for larger cells");
  }
}

void judgeFit(const GeneratedMesh& made, MeshFindings& findings) {
  if (made.offSurface.count > 0) {
    findings.notes.push_back(
        fmt::format("mesh: {} of {} wall points are over a quarter of a cell from the surfaces, "
                    "most of all at {}",
                    made.offSurface.count, made.wallPoints, describe(made.offSurface.place)));
  }
  if (made.openings.area > 0) {
    findings.warnings.emplace_back(
        fmt::format("the mesh closes about {:.2g} m^2 of gaps and holes, the widest at {}",
                    made.openings.area, describe(made.openings.place)),
        "if the fluid is to pass there, give the surfaces a min_size of a fifth of that gap");
  }
  if (made.poorFaces.count > 0) {
    findings.warnings.emplace_back(
        fmt::format("{} faces stay beyond the limits of quality, the first at {}",
                    made.poorFaces.count, describe(made.poorFaces.place)),
        "smaller cells or fewer layers there may cure that");
  }
}

// Only the user knows whether that is a sheet, or a body that has leaked.
void judgeSides(const MesherSpec& spec, const GeneratedMesh& made, MeshFindings& findings) {
  const std::vector<double> areas = spec.surface.solidAreas();
  Names wetted;
  for (std::size_t i = 0; i < areas.size() && !spec.isPlanar; ++i) {
    if (areas[i] > 0 && made.patches[i].area > 1.5 * areas[i])
      wetted.push_back(quote(spec.patches[i].name));
  }
  if (wetted.empty()) return;
  findings.notes.push_back(
      fmt::format("mesh: the fluid lies on both sides of {}; if that is to be solid, an outside "
                  "point within it will show the leak",
                  someOf(wetted)));
}

void judgePatches(const MesherRequest& request, const HostMesh& mesh, MeshFindings& findings) {
  constexpr Index fewFaces = 12;
  Names lost, coarse;
  bool reachesBox = false;
  for (const Patch& patch : mesh.patches) {
    const auto isIt = [&](const BoxPatch& side) { return side.name == patch.name; };
    if (patch.size == 0 &&
        (patch.isWall() ||
         (!request.isBackground && std::any_of(request.sides.begin(), request.sides.end(), isIt))))
      lost.push_back(quote(patch.name));
    if (patch.isWall() && patch.size > 0 && patch.size < (request.spec.isPlanar ? 3 : fewFaces))
      coarse.push_back(quote(patch.name));
    reachesBox = reachesBox || (patch.type == "patch" && patch.size > 0);
  }
  if (request.spec.box && !request.isBackground && !reachesBox && lost.empty())
    lost.emplace_back("the box");
  if (!lost.empty()) {
    findings.warnings.emplace_back("the fluid does not reach " + someOf(lost),
                                   "check the inside point and the scale, and that min_size is "
                                   "under a fifth of every passage");
  }
  if (!coarse.empty())
    findings.warnings.emplace_back(
        "there are too few faces to give the right area on " + someOf(coarse),
        "if that matters, lower min_size");
}

void judgeRegions(const MesherSpec& spec, std::size_t shapes, const HostMesh& mesh,
                  MeshFindings& findings) {
  for (std::size_t i = 0; i < shapes; ++i) {
    const RefinedRegion& region = spec.regions[i];
    const auto isNear = [&](Vec3 point) {
      if (spec.isPlanar) point[2] = spec.inside[2];
      return region.distance(point) <= std::min(region.size, spec.size);
    };
    if (std::any_of(mesh.points.begin(), mesh.points.end(), isNear)) continue;
    findings.warnings.emplace_back(
        fmt::format("shape {} under refine lies outside the fluid", i + 1),
        "its coordinates are in metres, whatever the surfaces' scale");
  }
}

}  // namespace

MeshFindings findingsOf(const MesherRequest& request, const MesherSpec& spec,
                        const GeneratedMesh& made) {
  MeshFindings findings;
  judgeLayers(spec, made, findings);
  judgeFit(made, findings);
  judgeSides(spec, made, findings);
  judgePatches(request, made.mesh, findings);
  judgeRegions(spec, request.spec.regions.size(), made.mesh, findings);
  return findings;
}

}  // namespace spindrift::config

#include "case/sections/mesher_surfaces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <memory>
#include <numeric>

#include "case/sections/selections.hpp"
#include "mesh/generate/box_mesh.hpp"
#include "mesh/surface/outline.hpp"
#include "mesh/surface/primitives.hpp"
#include "mesh/wrap/layers.hpp"

namespace spindrift::config {
namespace {

// A body without a size of its own gets about so many cells along the root of its area.
constexpr double cellsAlongBody = 48;
// A round zone without one gets so many along its radius. Its chords then sag by 1.3% of a cell.
constexpr double cellsAlongRadius = 10;

double longestSide(const Box& box) {
  const Vec3 size = box.high - box.low;
  return std::max({size[0], size[1], size[2]});
}

// A name that OpenFOAM, HDF5 and a case file all take.
std::string patchNameOf(std::string solid, const std::string& surface) {
  if (solid.empty()) return surface;
  for (char& c : solid) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-') c = '_';
  }
  return std::isalpha(static_cast<unsigned char>(solid[0])) != 0 ? solid : surface + "_" + solid;
}

// The first cell's centre lies at the y+, by a flat plate's friction: Blasius's 0.664 / Re^(1/2) or
// Prandtl's 0.027 / Re^(1/7), whichever is greater.
LayerSpec layersFor(const LayerRequest& request, double size, double length) {
  LayerSpec layers{request.count.value_or(0), request.growth, request.firstHeight.value_or(0),
                   request.firstShare.value_or(0)};
  if (request.yPlus) {
    const double reynolds = request.speed * request.length.value_or(length) / request.nu;
    const double friction =
        std::max(0.664 / std::sqrt(reynolds), 0.027 / std::pow(reynolds, 1.0 / 7));
    layers.firstHeight =
        2 * *request.yPlus * request.nu / (request.speed * std::sqrt(friction / 2));
  }
  if (!request.count) layers.count = layersToReach(layers, size);
  return layers;
}

std::string describeSurface(const std::string& name, const TriSurface& surface, Index dropped) {
  Index open = 0, branching = 0;
  for (const SurfaceEdge& edge : edgesOf(surface)) {
    open += edge.count == 1 ? 1 : 0;
    branching += edge.count > 2 ? 1 : 0;
  }
  const Box extent = boundingBox(surface.points);
  std::string text = fmt::format("surface {}: {} triangles", name, surface.triangleCount());
  if (surface.solids.size() > 1) text += fmt::format(" in {} solids", surface.solids.size());
  text += fmt::format(" from {} to {} m, ", describe(extent.low), describe(extent.high));
  text += open == 0 ? "closed" : fmt::format("with {} open edges", open);
  if (branching > 0) text += fmt::format("; {} edges join more than two triangles", branching);
  if (dropped > 0) text += fmt::format("; {} repeated or flat triangles are left out", dropped);
  return text;
}

class SurfaceLoader {
 public:
  SurfaceLoader(const MesherRequest& request, std::vector<std::string>& notes)
      : request_(request), spec_(request.spec), notes_(notes) {}

  LoadedSurfaces run() {
    if (spec_.box) addSides();
    for (const SurfaceRequest& surface : request_.surfaces) addSurface(surface);
    for (const NearRequest& near : request_.near) addRegion(near);
    spec_.surface.solids = patchNames();
    spec_.surface = cleaned(spec_.surface);
    spec_.size /= request_.refinement;
    for (RefinedRegion& region : spec_.regions) region.size /= request_.refinement;
    for (MesherPatch& patch : spec_.patches) {
      patch.size /= request_.refinement;
      patch.minSize /= request_.refinement;
      patch.detailSize /= request_.refinement;
    }
    spec_.curvatureAngle /= request_.refinement;
    return {std::move(spec_), std::move(inner_)};
  }

 private:
  Names patchNames() const {
    Names names;
    for (const MesherPatch& patch : spec_.patches) names.push_back(patch.name);
    return names;
  }

  bool isTaken(const std::string& name) const {
    return std::any_of(spec_.patches.begin(), spec_.patches.end(),
                       [&](const MesherPatch& patch) { return patch.name == name; });
  }

  // In a planar mesh, the walls reach far beyond the box.
  TriSurface fitted(const TriSurface& surface) const {
    if (!spec_.isPlanar) return surface;
    const double middle = (spec_.box->low[2] + spec_.box->high[2]) / 2,
                 reach = 4 * spec_.size / request_.refinement;
    return extrudedOutline(surface, middle - reach, middle + reach);
  }

  // A side with layers is a surface like any other.
  void addSides() {
    BoxSpec named;
    named.patches = request_.sides;
    named.where = spec_.where;
    const BoxMesh box = describeBox(named, {});
    for (std::size_t i = 0; i < box.patches.size(); ++i) {
      const std::vector<int>& sides = box.sides[i];
      MesherPatch& patch = spec_.patches.emplace_back(MesherPatch{box.patches[i].name});
      const auto flat = spec_.isPlanar ? std::count_if(sides.begin(), sides.end(),
                                                       [](int side) { return side >= 4; })
                                       : 0;
      const auto layers = request_.layersOfSides.find(patch.name);
      const bool hasLayers = layers != request_.layersOfSides.end();
      if (flat > 0 && (flat < static_cast<std::ptrdiff_t>(sides.size()) || hasLayers)) {
        throw InputError(spec_.where,
                         fmt::format("the patch {} holds the front or the back of a planar mesh, "
                                     "so it can have no other side and no layers",
                                     quote(patch.name)));
      }
      patch.type = flat > 0 ? "empty" : "patch";
      if (hasLayers) patch.layers = layersFor(layers->second, spec_.size, longestSide(*spec_.box));
      for (const int side : sides) {
        spec_.patchOfSide[side] = static_cast<Index>(i);
        if (patch.layers.count > 0)
          spec_.surface.append(fitted(sideOfBox(side)), {static_cast<Index>(i)});
      }
    }
    for (const Entry& side : request_.entry["layers"].members()) {
      if (!isTaken(side.key()))
        throw InputError({side.problem("the box has no such patch")
                              .choices(side.key(), "patches", patchNames())});
    }
  }

  TriSurface sideOfBox(int side) const {
    Box flat = *spec_.box;
    flat.low[side / 2] = flat.high[side / 2] = (side % 2 == 0 ? flat.low : flat.high)[side / 2];
    return boxSurface(flat);
  }

  void warnOfMillimetres(const SurfaceRequest& request, double length) const {
    const bool dwarfsCase =
        length > 1000 * spec_.size || (spec_.box && length > 10 * longestSide(*spec_.box));
    if (request.source.hasScale || request.source.file.empty() || !(length > 100 || dwarfsCase))
      return;
    request.entry.report().warn(request.entry.problem(
        fmt::format("it is {:.4g} m long, which suggests that the file is in millimetres", length),
        {"add scale: 0.001 if so, and scale: 1 if not"}));
  }

  TriSurface read(const SurfaceRequest& request) const {
    const TriSurface raw = request.source.load();
    TriSurface whole = cleaned(raw);
    if (!request.source.file.empty())
      notes_.push_back(
          describeSurface(request.entry.key(), whole, raw.triangleCount() - whole.triangleCount()));
    warnOfMillimetres(request, longestSide(boundingBox(whole.points)));
    return whole;
  }

  TriSurface wallsOf(const SurfaceRequest& request, const TriSurface& whole) const {
    TriSurface surface = fitted(whole);
    if (surface.triangles.empty())
      throw InputError({request.entry.problem(
          "it does not cross the plane midway between the box's zmin and zmax")});
    return surface;
  }

  // Surfaces that enclose the fluid have the largest size by default, as that is meant for them.
  double defaultSize(const TriSurface& surface) const {
    if (!spec_.box) return spec_.size;
    const std::vector<double> areas = surface.solidAreas();
    const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
    const Box extent = boundingBox(surface.points);
    const double length =
        spec_.isPlanar ? area / (extent.high[2] - extent.low[2]) / 4 : std::sqrt(area);
    return std::min(spec_.size, length / cellsAlongBody);
  }

  std::optional<double> sizeOfRoundZone(const SurfaceRequest& request) const {
    const Entry &entry = request.entry, shape = entry[entry["sphere"] ? "sphere" : "cylinder"];
    if (request.role != SurfaceRole::Zone || !shape) return std::nullopt;
    const double radius =
        std::max(shape["radius"].number().value_or(0), shape["end_radius"].number().value_or(0));
    const double size = entry["scale"].number().value_or(1) * radius / cellsAlongRadius;
    return size < spec_.size ? std::optional(size) : std::nullopt;
  }

  void addSurface(const SurfaceRequest& request) {
    const TriSurface& whole = wholes_[request.entry.key()] = read(request);
    if (request.edgeSize) {
      const std::vector<Triangle> edges = sharpEdgesOf(fitted(whole), spec_.isPlanar);
      if (!edges.empty()) addRegion(distanceFrom(edges), *request.edgeSize / 2, *request.edgeSize);
    }
    if (request.role == SurfaceRole::Wall) return addWalls(request, wallsOf(request, whole));
    // This margin takes in every cell that the surface touches.
    if (const std::optional<double> size = request.size ? request.size : sizeOfRoundZone(request))
      addRegion(distanceFrom(wallsOf(request, whole).allCorners()), 1.25 * *size, *size);
    if (request.role == SurfaceRole::Guide) return;
    inner_.push_back(
        {request.entry, fitted(whole),
         request.role == SurfaceRole::Zone ? spaceWithin(whole, request.entry) : nullptr});
  }

  // A name that is given may be another patch's too, and the two then become one.
  void addWalls(const SurfaceRequest& request, const TriSurface& surface) {
    const std::string& name = request.entry.key();
    if (!request.name && request.solids.empty() && isTaken(name))
      throw InputError({request.entry.problem("another patch has this name")});
    const double length = longestSide(boundingBox(surface.points)),
                 usualSize = defaultSize(surface);
    std::vector<Index> patchOfSolid;
    Names known = surface.solids;
    for (const std::string& solid : surface.solids) {
      MesherPatch patch{surface.solids.size() == 1 ? name : patchNameOf(solid, name)};
      while (isTaken(patch.name)) patch.name = name + "_" + patch.name;
      if (surface.solids.size() > 1) patch.groups = {name};
      patch.type = "wall";
      known.push_back(patch.name);
      const auto own = request.solids.find(request.solids.count(solid) > 0 ? solid : patch.name);
      const auto given = [&](auto PatchRequest::*key) {
        return own != request.solids.end() && own->second.*key ? own->second.*key : request.*key;
      };
      patch.name = given(&PatchRequest::name).value_or(patch.name);
      patch.size = std::min(given(&PatchRequest::size).value_or(usualSize), spec_.size);
      patch.minSize =
          given(&PatchRequest::minSize).value_or(patch.size / (given(&PatchRequest::size) ? 2 : 4));
      patch.detailSize = given(&PatchRequest::minSize).value_or(patch.size / (spec_.box ? 8 : 16));
      if (const auto layers = given(&PatchRequest::layers))
        patch.layers = layersFor(*layers, patch.size / request_.refinement, length);
      patchOfSolid.push_back(static_cast<Index>(spec_.patches.size()));
      spec_.patches.push_back(std::move(patch));
    }
    for (const Entry& solid : request.entry["solids"].members()) {
      if (std::count(known.begin(), known.end(), solid.key()) > 0) continue;
      known.erase(known.begin(),
                  known.begin() + static_cast<std::ptrdiff_t>(surface.solids.size()));
      throw InputError(
          {solid.problem("this surface has no such patch").choices(solid.key(), "patches", known)});
    }
    spec_.surface.append(surface, patchOfSolid);
  }

  static Distance distanceFrom(const std::vector<Triangle>& triangles) {
    return [tree = std::make_shared<TriangleTree>(triangles)](const Vec3& point) {
      std::size_t guess = 0;
      return std::sqrt(tree->distanceSquared(point, HUGE_VAL, guess));
    };
  }

  // In a planar mesh, the outline reaches so far that every ray meets it.
  std::shared_ptr<const Enclosure> spaceWithin(const TriSurface& whole, const Entry& user) const {
    const double reach = 1e3 * longestSide(boundingBox(whole.points)), z = spec_.inside[2];
    const TriSurface surface =
        spec_.isPlanar ? extrudedOutline(whole, z - reach, z + reach) : whole;
    if (!surface.triangles.empty()) {
      auto space = std::make_shared<const Enclosure>(surface);
      if (space->isClosed()) return space;
    }
    std::string hint = "its parts must not overlap";
    for (const SurfaceEdge& edge : edgesOf(whole)) {
      if (edge.count == 1) hint = "it has an open edge at " + describe(whole.points[edge.from]);
    }
    throw InputError({user.problem("this surface encloses no space", {hint})});
  }

  void addRegion(Distance distance, double margin, double size) {
    spec_.regions.push_back({widened(std::move(distance), margin), size});
  }

  void addRegion(const NearRequest& near) {
    const std::string name = near.name.text().value_or("");
    const auto whole = wholes_.find(name);
    if (whole != wholes_.end() && near.isWithin) {
      const auto distance = [space = spaceWithin(whole->second, near.name)](const Vec3& point) {
        return space->distance(point);
      };
      return addRegion(distance, near.distance, near.size);
    }
    std::vector<Triangle> triangles;
    if (whole != wholes_.end()) triangles = fitted(whole->second).allCorners();
    for (Index t = 0; whole == wholes_.end() && !near.isWithin && t < spec_.surface.triangleCount();
         ++t) {
      if (spec_.patches[spec_.surface.solidOfTriangle[t]].name == name)
        triangles.push_back(spec_.surface.corners(t));
    }
    if (!triangles.empty()) return addRegion(distanceFrom(triangles), near.distance, near.size);
    Names names;
    for (const auto& each : wholes_) names.push_back(each.first);
    throw InputError(
        {near.name.problem("there is no surface " + quote(name)).choices(name, "surfaces", names)});
  }

  const MesherRequest& request_;
  MesherSpec spec_;
  std::map<std::string, TriSurface> wholes_;  // As their sources give them.
  std::vector<InnerSurface> inner_;
  std::vector<std::string>& notes_;
};

}  // namespace

LoadedSurfaces loadSurfaces(const MesherRequest& request, std::vector<std::string>& notes) {
  return SurfaceLoader(request, notes).run();
}

}  // namespace spindrift::config

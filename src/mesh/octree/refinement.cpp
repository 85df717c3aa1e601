#include "mesh/octree/refinement.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/core/threads.hpp"
#include "mesh/surface/rims.hpp"

namespace spindrift {
namespace {

constexpr double halfDiagonal = 0.87, cellsAcrossPatch = 8;

// A cell is divided if its centre is within so many of its sizes of a surface that needs it. That
// leaves the finest cells two or three deep.
constexpr double surfaceReach = 1.3;

void requireRoomFor(const MesherSpec& spec, double cells) {
  if (cells <= spec.mostCells) return;
  throw InputError(
      spec.where,
      fmt::format("this mesh would have over {:.3g} cells, and there is room for {:.3g}", cells,
                  spec.mostCells),
      {"raise the sizes, or give the surfaces a scale if they are not in metres"});
}

class Refiner {
 public:
  Refiner(const MesherSpec& spec, const RootGrid& grid, const SurfaceSearch& search,
          const std::vector<SurfaceEdge>& edges)
      : spec_(spec), grid_(grid), search_(search) {
    for (const RefinedRegion& region : spec.regions) regionLevels_.push_back(levelOf(region.size));
    const TriSurface& surface = search.surface();
    const std::vector<double> widths = solidWidths(surface, edges);
    std::vector<int> coarsest;
    for (const MesherPatch& patch : spec.patches) {
      const double resolving =
          std::max(widths[coarsest.size()] / cellsAcrossPatch, patch.detailSize);
      coarsest.push_back(levelOf(std::min(patch.size, resolving)));
      finestLevels_.push_back(std::max(levelOf(patch.detailSize), coarsest.back()));
      depth_ = std::max(depth_, finestLevels_.back());
    }
    const std::vector<double> radii = curvatureRadii(surface, edges, creaseAngle);
    triangleLevels_ = tabulate<int>(radii.size(), [&](Index triangle) {
      const Index patch = surface.solidOfTriangle[triangle];
      const double size =
          std::max(radii[triangle] * spec.curvatureAngle * M_PI / 180, spec.patches[patch].minSize);
      return std::max(levelOf(size), coarsest[patch]);
    });
    for (const int level : triangleLevels_) deepestTriangle_ = std::max(deepestTriangle_, level);
    for (const int level : regionLevels_) depth_ = std::max(depth_, level);
    placeRims(edges, coarsest);
  }

  Refinement run() const {
    const auto [nx, ny, nz] = grid_.cells;
    auto cells = tabulate<Octant>(nx * ny * nz, [&, nx = nx, ny = ny](Index i) {
      return Octant{0, {i % nx, i / nx % ny, i / nx / ny}};
    });
    Refinement result;
    double leaves = static_cast<double>(cells.size());
    for (int level = 0; level < depth_; ++level) {
      std::vector<OctantKey>& certain = result.certain.emplace_back();
      std::vector<Octant> divided;
      for (const Found& found : byStretch(
               cells.size(), [&](Index first, Index last) { return judge(cells, first, last); },
               256)) {
        for (const Octant& cell : found.certain)
          certain.push_back(keyOf(divided.emplace_back(cell).at));
        for (const Refinement::Gap& gap : found.gaps) {
          result.gaps.push_back(gap);
          if (divided.empty() || divided.back().at != gap.cell.at) divided.push_back(gap.cell);
        }
      }
      // Up to half of the leaves lie within the solids.
      requireRoomFor(
          spec_, (leaves += (grid_.childCount() - 1.0) * static_cast<double>(divided.size())) / 2);
      cells.clear();
      for (std::size_t i = 0; level + 1 < depth_ && i < divided.size() * grid_.childCount(); ++i)
        cells.push_back(
            grid_.child(divided[i / grid_.childCount()], static_cast<int>(i % grid_.childCount())));
    }
    return result;
  }

 private:
  struct Found {
    std::vector<Octant> certain;
    std::vector<Refinement::Gap> gaps;
  };

  // The level whose size is nearest by its ratio.
  int levelOf(double size) const {
    const double level = std::max(std::round(std::log2(grid_.size(0) / size)), 0.0);
    const double widest = std::max({grid_.cells[0], grid_.cells[1], grid_.cells[2]});
    if (widest * std::exp2(level) < std::exp2(keyBits - 1)) return static_cast<int>(level);
    throw InputError(
        spec_.where,
        fmt::format("cells of {:g} m are under a millionth of the domain's length", size),
        {"raise that size, or make the domain smaller"});
  }

  // A rim is curved without limit. It comes out about a cell thick, and the flow round it is
  // singular, so a hole in a sheet needs more cells across than a gap between walls.
  void placeRims(const std::vector<SurfaceEdge>& edges, const std::vector<int>& coarsest) {
    const auto sizes =
        tabulate<double>(coarsest.size(), [&](Index patch) { return grid_.size(coarsest[patch]); });
    std::vector<Triangle> lines;
    for (const Rim& rim : findRims(search_, edges, sizes, spec_.isPlanar)) {
      const MesherPatch& patch = spec_.patches[rim.solid];
      const double resolving = std::max(rim.gap / (4.0 * spec_.cellsAcrossGaps), patch.detailSize);
      const int level = levelOf(std::min(patch.minSize, resolving));
      if (level <= coarsest[rim.solid]) continue;
      lines.push_back(rim.line);
      rimLevels_.push_back(level);
    }
    if (!lines.empty()) rims_.emplace(lines);
  }

  Found judge(const std::vector<Octant>& cells, Index first, Index last) const {
    Found found;
    for (Index i = first; i < last; ++i) {
      if (isTooLarge(cells[i])) {
        found.certain.push_back(cells[i]);
      } else {
        findGaps(cells[i], found.gaps);
      }
    }
    return found;
  }

  bool isTooLarge(const Octant& cell) const {
    const Vec3 centre = grid_.centre(cell);
    const double size = grid_.size(cell.level);
    for (std::size_t i = 0; i < regionLevels_.size(); ++i) {
      const int lacking = regionLevels_[i] - cell.level;
      if (lacking > 0 &&
          spec_.regions[i].distance(centre) < (lacking > 1 ? halfDiagonal : 0.25) * size)
        return true;
    }
    const auto isFiner = [&](Index rim) { return rimLevels_[rim] > cell.level; };
    if (rims_ && anyWithin(*rims_, centre, surfaceReach * size, isFiner)) return true;
    return cell.level < deepestTriangle_ &&
           search_.anyWithin(centre, surfaceReach * size, [&](Index triangle) {
             return triangleLevels_[triangle] > cell.level;
           });
  }

  // A gap that even the finest cells cannot open is left to close.
  void findGaps(const Octant& cell, std::vector<Refinement::Gap>& gaps) const {
    const Vec3 centre = grid_.centre(cell);
    const double size = grid_.size(cell.level);
    if (spec_.cellsAcrossGaps == 0 ||
        search_.distance(centre, surfaceReach * size) >= surfaceReach * size)
      return;
    const Contact contact = search_.nearest(centre);
    const int finest = finestLevels_[search_.surface().solidOfTriangle[contact.triangle]];
    if (cell.level >= finest) return;
    for (const Vec3& way : {contact.normal, -contact.normal}) {
      const std::optional<double> gap = search_.gapAlong(
          contact.point, way, 0.1 * grid_.size(finest), spec_.cellsAcrossGaps * size, M_SQRT1_2);
      if (!gap || *gap < 2 * grid_.size(finest)) continue;
      gaps.push_back({cell, contact.point + (*gap / 2) * way});
    }
  }

  const MesherSpec& spec_;
  const RootGrid& grid_;
  const SurfaceSearch& search_;
  std::vector<int> regionLevels_, finestLevels_, triangleLevels_, rimLevels_;
  std::optional<TriangleTree> rims_;
  int depth_ = 0, deepestTriangle_ = 0;
};

}  // namespace

RootGrid rootGridOf(const MesherSpec& spec) {
  RootGrid grid{
      spec.box.value_or(boundingBox(spec.surface.points)), {1, 1, 1}, spec.isPlanar ? 2 : 3};
  double total = 1;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double length = grid.box.high[axis] - grid.box.low[axis];
    const double cells = std::max(std::ceil(length / spec.size - 1e-6), 1.0) + (spec.box ? 0 : 4);
    requireRoomFor(spec, (total *= cells) / (spec.box ? 1 : 4));
    grid.cells[axis] = static_cast<Index>(cells);
    const double margin = spec.box ? 0 : (cells * spec.size - length) / 2;
    grid.box.low[axis] -= margin;
    grid.box.high[axis] += margin;
  }
  if (spec.isPlanar) {
    const double middle = (grid.box.low[2] + grid.box.high[2]) / 2;
    grid.box.low[2] = middle - spec.size;
    grid.box.high[2] = middle + spec.size;
  }
  return grid;
}

// The cells around go with each, as a larger one might stop up the gap's mouth.
Divisions Refinement::withGaps(const RootGrid& grid) const {
  Divisions all = certain;
  for (const Gap& gap : gaps) {
    for (int i = 0; i < 27; ++i) {
      const Coordinates at{gap.cell.at[0] + i % 3 - 1, gap.cell.at[1] + i / 3 % 3 - 1,
                           gap.cell.at[2] + i / 9 - 1};
      const auto isWithin = [&](int axis) {
        return at[axis] >= 0 && at[axis] < grid.count(axis, gap.cell.level);
      };
      if (isWithin(0) && isWithin(1) && isWithin(2)) all[gap.cell.level].push_back(keyOf(at));
    }
  }
  return all;
}

Refinement findRefinement(const MesherSpec& spec, const RootGrid& grid, const SurfaceSearch& search,
                          const std::vector<SurfaceEdge>& edges) {
  return Refiner(spec, grid, search, edges).run();
}

}  // namespace spindrift

// Writes a mesh.h5, or checks that one holds what would be written.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "mesh/slab.hpp"
#include "results/mesh_file.hpp"
#include "results/mesh_lists.hpp"

namespace spindrift {
namespace {

// Of a whole HostMesh or a MeshSlab, which name their tables alike.
template <class Visit>
void withTables(const HostMesh& mesh, const Visit& visit) {
  if (mesh.ranks.alone()) return visit(mesh);
  visit(collect(mesh));
}

// A rank's offsets into the corners of all faces. The last rank adds where they end.
template <class Tables>
auto wholeOffsets(const Tables& tables) {
  const Communicator& ranks = tables.ranks;
  const GlobalIndex first = Blocks::ofCounts(ranks, tables.facePoints.size()).first();
  decltype(tables.owner) offsets(tables.faceOffsets.begin(), tables.faceOffsets.end());
  if (ranks.rank() + 1 < ranks.size()) offsets.pop_back();
  for (auto& offset : offsets) offset += first;
  return offsets;
}

template <class Tables>
void writeTables(Hdf5File& file, const Tables& tables) {
  file.write("points", tables.points);
  file.createGroup("faces");
  file.write("faces/offsets", wholeOffsets(tables));
  file.write("faces/points", tables.facePoints);
  file.write("faces/owner", tables.owner);
  file.write("faces/neighbour", tables.neighbour);

  // The zones' members, joined, are one list that is stored in even blocks.
  std::vector<GlobalIndex> places, members, offsets = {0};
  for (const auto& zone : tables.cellZones) {
    const Blocks parts = Blocks::ofCounts(tables.ranks, zone.members.size());
    for (const GlobalIndex place : parts.items()) places.push_back(offsets.back() + place);
    members.insert(members.end(), zone.members.begin(), zone.members.end());
    offsets.push_back(offsets.back() + parts.total());
  }
  file.createGroup("cell_zones");
  file.write("cell_zones/cells",
             Directory(Blocks::even(tables.ranks, offsets.back()), places).store(members));
  if (!tables.ranks.isFirst()) offsets.clear();
  file.write("cell_zones/offsets", offsets);
}

InputError anotherMesh(const std::filesystem::path& file, const std::string& difference) {
  return {{file.string()},
          "cannot restart on another mesh: " + difference,
          {"go back to the mesh of these results, or start afresh with --overwrite or another "
           "--output"}};
}

std::optional<std::string> differenceInSizes(const HostMesh& mesh, const Hdf5File& file) {
  const MeshSizes sizes = mesh.wholeSizes();
  const auto cells = file.attribute<std::int64_t>("cells");
  if (cells != sizes.cells) {
    return fmt::format("the case has {} cells and the results {}", sizes.cells, cells);
  }
  const auto patches = readWholePatches(file);
  const auto alike = [](const Patch& a, const Patch& b) {
    return a.name == b.name && a.wholeSize() == b.wholeSize() && a.role() == b.role();
  };
  if (!std::equal(patches.begin(), patches.end(), mesh.patches.begin(), mesh.patches.end(),
                  alike)) {
    return "the patches differ in their names, in their faces, or in which are empty or periodic";
  }
  if (file.rows("points") != sizes.points) return "the numbers of points differ";
  return std::nullopt;
}

/// Reads one table at a time, so that no second mesh is in memory.
template <class Tables>
void requireStoredTables(const Tables& tables, const Hdf5File& file,
                         const std::filesystem::path& path) {
  const Communicator& ranks = tables.ranks;
  const auto requireSame = [&](const char* name, const auto& values) {
    using T = typename std::decay_t<decltype(values)>::value_type;
    const Blocks rows = Blocks::ofCounts(ranks, values.size());
    ranks.together([&] {
      if (file.rows(name) != rows.total() ||
          file.readRows<T>(name, rows.first(), rows.count()) != values) {
        throw anotherMesh(path, "the cells are connected differently");
      }
    });
  };
  requireSame("faces/owner", tables.owner);
  requireSame("faces/neighbour", tables.neighbour);
  requireSame("faces/offsets", wholeOffsets(tables));
  requireSame("faces/points", tables.facePoints);

  const std::vector<Vec3>& points = tables.points;
  const Blocks rows = Blocks::ofCounts(ranks, points.size());
  double reach = 0;
  for (const Vec3& point : points) reach = std::max(reach, norm(point));
  reach = ranks.largest(reach);
  ranks.together([&] {
    const auto stored = file.readRows<Vec3>("points", rows.first(), rows.count());
    for (GlobalIndex i = 0; i < rows.count(); ++i) {
      if (norm(points[i] - stored[i]) <= 1e-12 * reach) continue;
      throw anotherMesh(
          path, fmt::format("point {} is at {} in the case and at {} here", rows.first() + i,
                            describe(points[i]), describe(stored[i])));
    }
  });
}

}  // namespace

void writeMeshFile(const HostMesh& mesh, const MeshGeometry& geometry,
                   const std::filesystem::path& file) {
  const MeshSizes sizes = mesh.wholeSizes();
  const auto fillTables = [&](Hdf5File& out) {
    const Directory cells(Blocks::even(mesh.ranks, sizes.cells), mesh.globalCellIds);
    out.write("centres", cells.store(geometry.cellCentres));
    out.write("volumes", cells.store(geometry.cellVolumes));
    withTables(mesh, [&](const auto& tables) { writeTables(out, tables); });
  };
  Hdf5File::create(file, "mesh", mesh.ranks, fillTables, [&](Hdf5File& out) {
    out.setAttribute("cells", sizes.cells);
    writePatches(out, mesh.patches, sizes.interiorFaces);
    writeZoneNames(out, mesh.cellZones);
  });
}

void requireStoredMesh(const HostMesh& mesh, const std::filesystem::path& file) {
  std::optional<Hdf5File> stored;
  mesh.ranks.together([&] {
    if (const auto found = differenceInSizes(mesh, stored.emplace(file, "mesh"))) {
      throw anotherMesh(file, *found);
    }
  });
  withTables(mesh, [&](const auto& tables) { requireStoredTables(tables, *stored, file); });
}

}  // namespace spindrift

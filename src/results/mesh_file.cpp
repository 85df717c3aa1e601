#include "results/mesh_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "mesh/checks.hpp"
#include "results/hdf5.hpp"

namespace spindrift {
namespace {

/// One member of every item. Names are stored as values, since HDF5's own cannot hold a '/'.
template <class Item, class T>
std::vector<T> column(const std::vector<Item>& items, T Item::*member) {
  std::vector<T> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*member);
  return values;
}

template <class Item, class T>
void setColumn(const Hdf5File& file, std::vector<Item>& items, T Item::*member,
               std::vector<T> values) {
  if (values.size() != items.size()) throw file.damaged("a table's columns differ in length");
  for (std::size_t i = 0; i < items.size(); ++i) items[i].*member = std::move(values[i]);
}

/// Joins the items' lists, and writes where each begins to the dataset `offsetsName`.
template <class Item, class T>
std::vector<T> joinLists(Hdf5File& file, const std::string& offsetsName,
                         const std::vector<Item>& items, std::vector<T> Item::*member) {
  std::vector<T> values;
  std::vector<std::int64_t> offsets = {0};
  for (const Item& item : items) {
    values.insert(values.end(), (item.*member).begin(), (item.*member).end());
    offsets.push_back(static_cast<std::int64_t>(values.size()));
  }
  file.write(offsetsName, offsets);
  return values;
}

template <class T>
std::vector<std::vector<T>> splitLists(const Hdf5File& file, const std::string& offsetsName,
                                       const std::vector<T>& values) {
  const auto offsets = file.read<std::int64_t>(offsetsName);
  if (offsets.empty() || offsets.front() != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
      offsets.back() != static_cast<std::int64_t>(values.size())) {
    throw file.damaged(fmt::format("'{}' does not rise from 0 to {}", offsetsName, values.size()));
  }
  std::vector<std::vector<T>> lists;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    lists.emplace_back(values.begin() + offsets[i], values.begin() + offsets[i + 1]);
  }
  return lists;
}

void writePatches(Hdf5File& file, const std::vector<Patch>& patches) {
  file.createGroup("patches");
  file.writeStrings("patches/name", column(patches, &Patch::name));
  file.writeStrings("patches/type", column(patches, &Patch::type));
  file.writeStrings("patches/partner", column(patches, &Patch::partner));
  file.write("patches/start", column(patches, &Patch::start));
  file.write("patches/size", column(patches, &Patch::size));
  file.writeStrings("patches/groups",
                    joinLists(file, "patches/group_offsets", patches, &Patch::groups));
}

std::vector<Patch> readPatches(const Hdf5File& file) {
  const auto names = file.readStrings("patches/name");
  std::vector<Patch> patches(names.size());
  setColumn(file, patches, &Patch::name, names);
  setColumn(file, patches, &Patch::type, file.readStrings("patches/type"));
  setColumn(file, patches, &Patch::partner, file.readStrings("patches/partner"));
  setColumn(file, patches, &Patch::start, file.read<Index>("patches/start"));
  setColumn(file, patches, &Patch::size, file.read<Index>("patches/size"));
  setColumn(file, patches, &Patch::groups,
            splitLists(file, "patches/group_offsets", file.readStrings("patches/groups")));
  return patches;
}

void writeZones(Hdf5File& file, const std::vector<Zone>& zones) {
  file.createGroup("cell_zones");
  file.writeStrings("cell_zones/name", column(zones, &Zone::name));
  file.write("cell_zones/cells", joinLists(file, "cell_zones/offsets", zones, &Zone::members));
}

std::vector<Zone> readZones(const Hdf5File& file) {
  const auto names = file.readStrings("cell_zones/name");
  std::vector<Zone> zones(names.size());
  setColumn(file, zones, &Zone::name, names);
  setColumn(file, zones, &Zone::members,
            splitLists(file, "cell_zones/offsets", file.read<Index>("cell_zones/cells")));
  return zones;
}

std::optional<std::string> movedPoint(const std::vector<Vec3>& points,
                                      const std::vector<Vec3>& stored) {
  double reach = 0;
  for (const Vec3& point : points) reach = std::max(reach, norm(point));
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (norm(points[i] - stored[i]) > 1e-12 * reach) {
      return fmt::format("point {} is at {} in the case and at {} here", i, describe(points[i]),
                         describe(stored[i]));
    }
  }
  return std::nullopt;
}

/// Reads one array at a time, so that no second mesh is in memory.
std::optional<std::string> difference(const HostMesh& mesh, const Hdf5File& file) {
  const auto cells = file.attribute<std::int64_t>("cells");
  if (cells != mesh.cellCount()) {
    return fmt::format("the case has {} cells and the results {}", mesh.cellCount(), cells);
  }
  const auto patches = readPatches(file);
  const auto alike = [](const Patch& a, const Patch& b) {
    return a.name == b.name && a.start == b.start && a.size == b.size && a.role() == b.role();
  };
  if (!std::equal(patches.begin(), patches.end(), mesh.patches.begin(), mesh.patches.end(),
                  alike)) {
    return "the patches differ in their names, in their faces, or in which are empty or periodic";
  }
  for (const auto& [name, values] : {std::pair{"faces/owner", &mesh.owner},
                                     {"faces/neighbour", &mesh.neighbour},
                                     {"faces/offsets", &mesh.faceOffsets},
                                     {"faces/points", &mesh.facePoints}}) {
    if (file.read<Index>(name) != *values) return "the cells are connected differently";
  }
  const auto points = file.read<Vec3>("points");
  if (points.size() != mesh.points.size()) return "the numbers of points differ";
  return movedPoint(mesh.points, points);
}

}  // namespace

void writeMeshFile(const HostMesh& mesh, const MeshGeometry& geometry,
                   const std::filesystem::path& file) {
  Hdf5File::create(file, "mesh", [&](Hdf5File& out) {
    out.setAttribute<std::int64_t>("cells", mesh.cellCount());
    out.write("centres", geometry.cellCentres);
    out.write("volumes", geometry.cellVolumes);
    out.write("points", mesh.points);
    out.createGroup("faces");
    out.write("faces/offsets", mesh.faceOffsets);
    out.write("faces/points", mesh.facePoints);
    out.write("faces/owner", mesh.owner);
    out.write("faces/neighbour", mesh.neighbour);
    writePatches(out, mesh.patches);
    writeZones(out, mesh.cellZones);
  });
}

HostMesh readMeshFile(const std::filesystem::path& file) {
  const Hdf5File in(file, "mesh");
  const auto cells = in.attribute<std::int64_t>("cells");
  if (cells > std::numeric_limits<Index>::max()) {
    throw InputError({file.string()},
                     fmt::format("the mesh has {} cells; one process holds at most {}", cells,
                                 std::numeric_limits<Index>::max()));
  }
  HostMesh mesh;
  mesh.points = in.read<Vec3>("points");
  mesh.faceOffsets = in.read<Index>("faces/offsets");
  mesh.facePoints = in.read<Index>("faces/points");
  mesh.owner = in.read<Index>("faces/owner");
  mesh.neighbour = in.read<Index>("faces/neighbour");
  mesh.patches = readPatches(in);
  mesh.cellZones = readZones(in);
  if (cells < 0 || cells > mesh.faceCount()) {
    throw in.damaged(fmt::format("{} faces cannot make {} cells", mesh.faceCount(), cells));
  }
  mesh.globalCellIds.resize(cells);
  std::iota(mesh.globalCellIds.begin(), mesh.globalCellIds.end(), 0);

  auto problems = checkTopology(mesh, {file.string()});
  if (!problems.empty()) throw InputError(std::move(problems));
  return mesh;
}

void requireStoredMesh(const HostMesh& mesh, const std::filesystem::path& file) {
  if (const auto found = difference(mesh, Hdf5File(file, "mesh"))) {
    throw InputError({file.string()}, "cannot restart on another mesh: " + *found,
                     {"go back to the mesh of these results, or start afresh with --overwrite or "
                      "another --output"});
  }
}

}  // namespace spindrift

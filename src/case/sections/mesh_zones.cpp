#include "case/sections/mesh_zones.hpp"

#include "case/sections/selections.hpp"

namespace spindrift::config {
namespace {

CellMarks marksOfCells(const std::vector<Index>& cells, const HostMesh& mesh) {
  CellMarks marks(mesh.cellCount());
  for (const Index cell : cells) marks[cell] = true;
  return marks;
}

}  // namespace

EarlyZones::EarlyZones(const Entry& section, const CaseSpec& spec)
    : members_(namedMembers(section)), folder_(spec.folder) {
  for (const Entry& member : members_) checkSelection(member.withKeys(cellSelectionKeys()), spec);
}

std::optional<CellMarks> EarlyZones::find(const std::string& name, const HostMesh& mesh) const {
  return find(name, mesh, members_.size());
}

CellMarks EarlyZones::select(const Entry& selection, const HostMesh& mesh) const {
  return select(selection, mesh, members_.size());
}

Names EarlyZones::names(const HostMesh& mesh) const {
  Names all;
  for (const Zone& zone : mesh.cellZones) all.push_back(zone.name);
  for (const Entry& member : members_) all.push_back(member.key());
  return all;
}

std::optional<CellMarks> EarlyZones::find(const std::string& name, const HostMesh& mesh,
                                          std::size_t known) const {
  for (std::size_t i = 0; i < known; ++i) {
    if (members_[i].key() == name) return select(members_[i], mesh, i);
  }
  for (const Zone& zone : mesh.cellZones) {
    if (zone.name == name) return marksOfCells(zone.members, mesh);
  }
  return std::nullopt;
}

CellMarks EarlyZones::select(const Entry& selection, const HostMesh& mesh,
                             std::size_t known) const {
  return markSelection(selection, mesh.cellCount(),
                       [&](const Entry& part) { return selectPlain(part, mesh, known); });
}

CellMarks EarlyZones::selectPlain(const Entry& selection, const HostMesh& mesh,
                                  std::size_t known) const {
  if (const Entry zone = selection["zone"]) {
    const std::string name = zone.text().value_or("");
    if (std::optional<CellMarks> marks = find(name, mesh, known)) return std::move(*marks);
    throw InputError({zone.problem("the mesh has no cell zone " + quote(name))
                          .choices(name, "zones", names(mesh))});
  }
  if (const auto file = selection["file"].path(folder_))
    return marksOfCells(readCellLabels(*file, mesh.cellCount()), mesh);

  const std::vector<Vec3> centres = computeGeometry(mesh).cellCentres;
  CellMarks marks(mesh.cellCount());
  std::transform(centres.begin(), centres.end(), marks.begin(), readShape(selection));
  return marks;
}

}  // namespace spindrift::config

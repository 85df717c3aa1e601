#include "case/binding/listed_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "case/sections/conditions.hpp"
#include "case/sections/selections.hpp"
#include "case/sections/solver_sections.hpp"
#include "io/formats/column_units.hpp"
#include "io/formats/table_file.hpp"
#include "openfoam/dictionary/field_values.hpp"
#include "openfoam/dictionary/joined_field.hpp"
#include "openfoam/files/foam_file.hpp"
#include "parallel/mpi/blocks.hpp"

namespace spindrift::config {
namespace {

namespace fs = std::filesystem;

// The first rank reads, and each of the others is sent what it asks for.
class FieldFiles {
 public:
  explicit FieldFiles(const HostMesh& mesh) : mesh_(mesh) {}

  std::vector<double> ofCells(const fs::path& file, int width) {
    return deal(mesh_.globalCellIds, width, [&] {
      return foam::fieldValues(open(file).at("internalField"), width, mesh_.wholeSizes().cells,
                               "cells");
    });
  }

  std::vector<double> ofColumn(const fs::path& file) {
    const auto cells = static_cast<std::size_t>(mesh_.wholeSizes().cells);
    return deal(mesh_.globalCellIds, 1, [&] {
      std::vector<Problem> doubts;
      NumberRows rows = readTableFile(file, cells, doubts);
      if (!doubts.empty()) throw InputError(doubts);
      requireSiUnits(rows, {"give the values in SI units"});
      if (rows.size() == cells && rows.names.size() == 1) return std::move(rows.values);
      throw InputError(
          rows.where,
          fmt::format(
              "expected one column with a row for each of the {} cells, found {} with {} rows",
              cells, rows.names.size(), rows.size()));
    });
  }

  std::vector<double> ofPatch(const ListedValues& listed, const Patch& patch, int width) {
    GlobalIndex start = mesh_.wholeSizes().interiorFaces;
    for (const Patch* earlier = mesh_.patches.data(); earlier != &patch; ++earlier)
      start += earlier->wholeSize();
    return deal(globalFaces(patch.start, patch.size, start), width, [&] {
      const foam::Dictionary& condition =
          open(listed.file).at("boundaryField").dictionary().at(listed.patch).dictionary();
      return foam::fieldValues(condition.at(listed.key), width, patch.wholeSize(),
                               "faces in " + quote(patch.name));
    });
  }

  // A patch that lists no values has those of its cells.
  std::vector<double> ofBoundary(const fs::path& file, int width,
                                 const std::vector<double>& cells) {
    std::vector<double> values;
    for (const Patch& patch : mesh_.patches) {
      std::string key;
      mesh_.ranks.onFirst([&] {
        const foam::Entry* entry =
            foam::findPatchEntry(open(file).section("boundaryField"), patch.name, patch.groups);
        if (entry != nullptr && patch.role() == PatchRole::Physical &&
            entry->dictionary().find("value") != nullptr)
          key = entry->key.text();
      });
      if (mesh_.ranks.any(!key.empty())) {
        const std::vector<double> own = ofPatch({file, key, "value"}, patch, width);
        values.insert(values.end(), own.begin(), own.end());
        continue;
      }
      for (Index face = patch.start; face < patch.start + patch.size; ++face) {
        const auto first = cells.begin() + std::ptrdiff_t{mesh_.owner[face]} * width;
        values.insert(values.end(), first, first + width);
      }
    }
    return values;
  }

  std::vector<double> flux(const fs::path& file) {
    return deal(globalFaces(0, mesh_.faceCount(), 0), 1, [&] {
      const foam::Dictionary& field = open(file);
      const foam::Entry& dimensions = field.at("dimensions");
      foam::factorToSi(dimensions.values().take(foam::Item::Kind::Units, "dimensions in [ ]"),
                       {0, 3, -1}, "phi");
      std::vector<double> all = foam::fieldValues(
          field.at("internalField"), 1, mesh_.wholeSizes().interiorFaces, "interior faces");
      for (const Patch& patch : mesh_.patches) {
        const foam::Entry* entry =
            foam::findPatchEntry(field.section("boundaryField"), patch.name, patch.groups);
        const foam::Entry* value = entry != nullptr && patch.role() != PatchRole::Empty
                                       ? entry->dictionary().find("value")
                                       : nullptr;
        const std::vector<double> own =
            value != nullptr
                ? foam::fieldValues(*value, 1, patch.wholeSize(), "faces in " + quote(patch.name))
                : std::vector<double>(patch.wholeSize());
        all.insert(all.end(), own.begin(), own.end());
      }
      return all;
    });
  }

 private:
  // A field lies in a time's folder, within its case.
  const foam::Dictionary& open(const fs::path& file) {
    if (file == name_) return entries_;
    const std::optional<ProcessorFolders> parts = ProcessorFolders::around(file);
    foam::CaseReader reader{parts ? parts->root() : file.parent_path().parent_path()};
    if (parts && !pieces_) pieces_ = joinMesh(*parts, parts->meshFor(file)).pieces;
    entries_ = parts ? foam::joinField(reader, *parts, parts->within(file), *pieces_)
                     : reader.dictionary(file);
    name_ = file;
    return entries_;
  }

  std::vector<GlobalIndex> globalFaces(Index first, Index count, GlobalIndex from) const {
    std::vector<GlobalIndex> faces(count);
    for (Index i = 0; i < count; ++i) faces[i] = mesh_.globalFace(first + i) - from;
    return faces;
  }

  template <class Read>
  std::vector<double> deal(const std::vector<GlobalIndex>& wanted, int width, const Read& read) {
    std::vector<double> all;
    mesh_.ranks.onFirst([&] { all = read(); });
    if (mesh_.ranks.alone()) return all;
    return Directory(Blocks::ofCounts(mesh_.ranks, all.size() / width), wanted).fetch(all, width);
  }

  const HostMesh& mesh_;
  fs::path name_;
  foam::Dictionary entries_;
  std::optional<MeshPieces> pieces_;
};

void requireNoNegatives(const std::vector<double>& values, const std::string& field,
                        const Location& where, const Case& loaded) {
  const Names ofModel = withModelFields({}, loaded.flow);
  if (std::count(ofModel.begin(), ofModel.end(), field) == 0) return;
  const Communicator& ranks = loaded.mesh.ranks;
  const double least =
      ranks.smallest(values.empty() ? 0 : *std::min_element(values.begin(), values.end()));
  if (least < 0)
    throw InputError(where,
                     fmt::format("{} must be at least 0, but falls to {:.6g}", field, least));
}

// Rounding may have left a little along an empty direction.
void keepSolvedDirections(std::vector<double>& U, const Location& where, const Case& loaded) {
  const std::array<bool, 3> solved = solvedDirections(loaded.mesh, loaded.geometry);
  double largest = 0, lost = 0;
  for (std::size_t i = 0; i < U.size(); ++i) {
    largest = std::max(largest, std::abs(U[i]));
    if (!solved[i % 3]) lost = std::max(lost, std::abs(std::exchange(U[i], 0)));
  }
  if (loaded.mesh.ranks.largest(lost) > 1e-5 * loaded.mesh.ranks.largest(largest)) {
    throw InputError(where, "U has a part along a direction that empty patches leave unsolved");
  }
}

void readConditionValues(FieldFiles& files, const std::string& field,
                         std::vector<Condition>& byPatch, const Case& loaded) {
  for (std::size_t i = 0; i < byPatch.size(); ++i) {
    Condition& condition = byPatch[i];
    if (!condition.listed) continue;
    const Patch& patch = loaded.mesh.patches[i];
    condition.factors =
        files.ofPatch(*condition.listed, patch, static_cast<int>(condition.value.size()));
    condition.firstFace = patch.start;
    if (condition.type != ConditionType::FixedGradient)
      requireNoNegatives(condition.factors, field, condition.where, loaded);
    if (condition.value.size() == 3)
      keepSolvedDirections(condition.factors, condition.where, loaded);
    for (double& factor : condition.factors) factor = std::pow(factor, condition.listed->power);
  }
}

void readListedMeans(const Entry& initial, FieldFiles& files, Case& loaded) {
  for (const auto& mean : meanFields(loaded.flow)) {
    const std::string& name = mean.first;
    const Entry given = initial[name].withKeys({"file"});
    const auto file = given.required("file", "10/" + name).path(loaded.folder);
    if (!file) continue;
    loaded.otherInputs.push_back(*file);
    if (!(loaded.output.meansFrom.value_or(HUGE_VAL) < loaded.time.start)) {
      given.error("a mean that goes on needs output.means_from, the earlier time when it began");
      continue;
    }
    initial.report().attempt([&] {
      const std::vector<double>& cells = loaded.listedStart[name] =
          files.ofCells(*file, mean.second);
      loaded.listedStart["boundary/" + name] = files.ofBoundary(*file, mean.second, cells);
    });
  }
}

}  // namespace

void resolveListedFiles(const Entry& boundaries, Case& loaded) {
  for (const Entry& file : boundaries.descendants("file")) {
    if (const auto path = file.is(Node::Kind::Scalar) ? file.path(loaded.folder) : std::nullopt)
      loaded.otherInputs.push_back(*path);
  }
}

bool readListedValues(const Entry& initial, Case& loaded) {
  Report& report = initial.report();
  const std::size_t errorsBefore = report.errorCount();
  FieldFiles files(loaded.mesh);
  const Names fields = withScalars({"U", "p"}, loaded.flow);
  const std::size_t firstCarried = fields.size() - loaded.flow.scalars.size();
  for (std::size_t f = 0; f <= fields.size(); ++f) {
    const std::string name = f < fields.size() ? fields[f] : "phi";
    const Entry given = initial[name];
    const auto file =
        given["file"] || name == "phi"
            ? given.withKeys({"file"}).required("file", "0/" + name).path(loaded.folder)
            : std::nullopt;
    if (file) loaded.otherInputs.push_back(*file);
    report.attempt([&] {
      if (file && name == "phi") loaded.listedStart[name] = files.flux(*file);
      if (name == "phi") return;
      FlowConditions& conditions = loaded.conditions;
      readConditionValues(files, name,
                          f == 0             ? conditions.U
                          : f == 1           ? conditions.p
                          : f < firstCarried ? conditions.turbulence[f - 2]
                                             : conditions.scalars[f - firstCarried],
                          loaded);
      if (!file) return;
      std::vector<double>& values = loaded.listedStart[name] = files.ofCells(*file, f == 0 ? 3 : 1);
      requireNoNegatives(values, name, given.where(), loaded);
      if (f == 0) keepSolvedDirections(values, given.where(), loaded);
    });
  }
  readListedMeans(initial, files, loaded);
  return report.errorCount() == errorsBefore;
}

std::vector<double> readCellValues(const fs::path& file, const HostMesh& mesh) {
  FieldFiles files(mesh);
  return formatExtension(file) == ".csv" ? files.ofColumn(file) : files.ofCells(file, 1);
}

std::vector<Index> readCellSet(const fs::path& file, const HostMesh& mesh) {
  std::vector<Index> listed = readCellLabels(file, static_cast<Index>(mesh.wholeSizes().cells));
  std::sort(listed.begin(), listed.end());
  std::vector<Index> own;
  for (Index cell = 0; cell < mesh.cellCount(); ++cell) {
    if (std::binary_search(listed.begin(), listed.end(), mesh.globalCellIds[cell]))
      own.push_back(cell);
  }
  return own;
}

}  // namespace spindrift::config

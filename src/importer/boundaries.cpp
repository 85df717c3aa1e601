#include <fmt/format.h>

#include "dictionary/field_values.hpp"
#include "importer/patch_conditions.hpp"
#include "importer/sections.hpp"
#include "importer/set_fields.hpp"

namespace spindrift::foam {
namespace {

const Names constraintTypes = {"empty", "symmetry", "symmetryPlane", "wedge", "cyclic"};
const std::map<std::string, Dimensions> fieldDimensions = {
    {"U", ofSpeed},          {"p", ofKinematicPressure}, {"k", ofKinematicPressure},
    {"epsilon", {0, 2, -3}}, {"omega", ofRate},          {"nuTilda", ofViscosity},
    {"nut", ofViscosity},    {"T", ofTemperature}};

FieldFile readFieldFile(Folder& folder, const std::string& name) {
  const std::string path = folder.startFolder + "/" + folder.theirName(name);
  FieldFile file{name, folder.find({path, path + ".orig"}).value_or(path), name == "U" ? 3 : 1,
                 fieldDimensions.at(name)};
  file.entries = folder.read(file.path);
  const Entry& dimensions = file.entries.at("dimensions");
  const bool mayBeAnything = name == "T" && folder.isFrozen();
  if (!mayBeAnything && factorToSi(dimensions.values().take(Item::Kind::Units, "dimensions in [ ]"),
                                   file.dimensions, name) != 1) {
    dimensions.fail("a field must be in SI units");
  }
  file.entries.at("boundaryField").dictionary().entries();
  return file;
}

const Entry& patchEntry(const FieldFile& file, const FolderPatch& patch) {
  const Dictionary& boundaryField = file.entries.section("boundaryField");
  const Entry* entry = findPatchEntry(boundaryField, patch.patch.name, patch.groups());
  return entry != nullptr ? *entry : boundaryField.at(patch.patch.name);
}

// The mesh settles such a patch. A jump or a fan across it would be lost.
void checkConstraint(const FieldFile& file, const FolderPatch& patch) {
  const Entry* entry =
      findPatchEntry(file.entries.section("boundaryField"), patch.patch.name, patch.groups());
  if (entry == nullptr || patch.patch.type != "cyclic" || entry->key.isPattern()) return;
  Values type = entry->dictionary().at("type").values();
  choose(type, "on a cyclic patch, the condition", {"cyclic"}, "cyclic");
}

const char* kindOf(const Folder& folder, const FolderPatch& patch,
                   const std::vector<PatchCondition>& conditions) {
  const PatchCondition &U = conditions[0], &p = conditions[1];
  if ((U.type == "freestreamVelocity") != (p.type == "freestreamPressure")) {
    throw InputError(
        p.where,
        "one of freestreamVelocity and freestreamPressure without the other is not supported",
        {"give U the first and p the second, or U the condition freestream"});
  }
  if (U.type == "freestreamVelocity") return "freestream";
  const bool closed = U.fixes && U.type.find("ormalFixed") == std::string::npos &&
                      U.type != "flowRateInletVelocity";
  if (patch.isWall() && (closed || folder.isTurbulent())) return "wall";
  const auto isFree = [](const PatchCondition& each) {
    return !each.value || each.value == Yaml("zeroGradient");
  };
  if (U.value == Yaml("slip") && std::all_of(conditions.begin() + 1, conditions.end(), isFree))
    return "slip";
  const auto isDerived = [](const PatchCondition& each) {
    return fieldDimensions.count(each.key) == 0;
  };
  return U.fixes || std::any_of(conditions.begin(), conditions.end(), isDerived) ? "inlet"
                                                                                 : "outlet";
}

Yaml translatePatch(Folder& folder, const std::vector<FieldFile>& files, const FieldSetter& setter,
                    const FolderPatch& patch) {
  const std::size_t errorsBefore = folder.report.errorCount();
  std::vector<PatchCondition> conditions;
  for (const FieldFile& file : files) {
    folder.report.attempt([&] {
      if (contains(constraintTypes, patch.patch.type)) return checkConstraint(file, patch);
      PatchCondition& condition =
          conditions.emplace_back(translateCondition(folder, file, patchEntry(file, patch), patch));
      if (condition.type == "fixedValue") condition.value = setter.onFaces(file, condition.value);
    });
  }
  if (conditions.size() < 2 || files[0].name != "U" ||
      files[1].name != (folder.isFrozen() ? "T" : "p") || folder.report.errorCount() > errorsBefore)
    return {};
  if (folder.isFrozen()) {
    const bool isFree = conditions[0].type == "freestreamVelocity";
    conditions.insert(conditions.begin() + 1,
                      {isFree ? "freestreamPressure" : "", "p", {}, conditions[0].where});
  }
  folder.fixesPressure = folder.fixesPressure || conditions[1].fixes;

  const std::string kind = kindOf(folder, patch, conditions);
  Yaml boundary = Yaml::map({{"type", kind}});
  Yaml start;
  for (const PatchCondition& condition : conditions) {
    if (kind == "slip") break;
    if (condition.start) start.set(files[&condition - conditions.data()].name, condition.start);
    const bool followsK = condition.key == "length_scale";
    if (followsK && conditions[2].value == Yaml("zeroGradient")) {
      throw InputError(condition.where,
                       "a mixing length beside a k without gradient is not supported",
                       {"the nearest is a fixed k"});
    }
    // A plain value on a free stream would hold only where the flow enters.
    const bool isPlain = &condition >= conditions.data() + 2 && condition.fixes &&
                         condition.value.node().children.empty();
    boundary.set(condition.key,
                 kind == "freestream" && isPlain
                     ? Yaml::map({{"type", "fixedValue"}, {"value", condition.value}})
                     : condition.value);
  }
  return boundary.set("start", start).at(conditions[0].where);
}

// A group stands for its patches where all of them are alike.
Yaml byPatchOrGroup(const Folder& folder, const std::vector<Yaml>& byPatch) {
  std::map<std::string, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < byPatch.size(); ++i) {
    for (const std::string& group : folder.patches[i].patch.groups) members[group].push_back(i);
  }
  for (const FolderPatch& each : folder.patches) members.erase(each.patch.name);
  Yaml boundaries = Yaml::map();
  std::vector<bool> written(byPatch.size());
  for (std::size_t i = 0; i < byPatch.size(); ++i) {
    std::string name = folder.patches[i].patch.name;
    for (const std::string& group : folder.patches[i].patch.groups) {
      const std::vector<std::size_t>& all = members[group];
      const auto fits = [&](std::size_t other) {
        return !written[other] && byPatch[other] == byPatch[i];
      };
      if (all.size() < 4 || all.front() != i || !std::all_of(all.begin(), all.end(), fits))
        continue;
      for (const std::size_t other : all) written[other] = true;
      boundaries.set(group, byPatch[i]);
    }
    if (!written[i]) boundaries.set(name, byPatch[i]);
  }
  return boundaries;
}

void checkStart(Folder& folder) {
  if (folder.startFolder.empty()) {
    Names times;
    for (const auto& time : timesIn(folder.root)) times.push_back(time.second);
    Problem problem{folder.control.place(),
                    fmt::format("the case starts at time {}, but no folder of that time holds U",
                                folder.startTime)};
    throw InputError({times.empty() ? problem : problem.choices("", "its times", times)});
  }
  const std::map<double, std::string> decomposed = timesIn(folder.root / "processor0");
  if (folder.control.wordOr("startFrom", "latestTime") == "latestTime" && !decomposed.empty() &&
      decomposed.rbegin()->first > folder.startTime) {
    folder.report.warn({{folder.root / "processor0"},
                        "the later times here are not used",
                        {"reconstructPar -latestTime brings them back"}});
  }
  for (const std::string tool : {"setExprFields", "changeDictionary"}) {
    const auto file = folder.find({"system/" + tool + "Dict"});
    if (!file || folder.startFolder.rfind("0.or", 0) != 0) continue;
    folder.report.warn({{folder.root / *file},
                        fmt::format("the fields of {} are used as they are, without {}",
                                    folder.startFolder, tool)});
  }
}

}  // namespace

FieldSections translateFields(Folder& folder) {
  checkStart(folder);
  Names names = folder.solvedFields();
  if (folder.isTurbulent()) names.emplace_back("nut");
  if (folder.isFrozen()) names.insert(names.begin(), "U");
  const FieldSetter setter(folder);

  std::vector<FieldFile> files;
  Yaml initial;
  for (const std::string& name : names) {
    folder.report.attempt([&] {
      const FieldFile& file = files.emplace_back(readFieldFile(folder, name));
      const Entry& cells = file.entries.at("internalField");
      const bool fromRest = name == "U" && folder.application == Application::Potential;
      if (name != "nut")
        initial.set(name, fromRest
                              ? Yaml(Vec3{})
                              : setter.inCells(file, translateFieldValue(file, cells, file.width)));
    });
  }
  const auto phi = folder.find({folder.startFolder + "/phi"});
  if (phi && folder.application != Application::Potential)
    initial.set("phi", Yaml::map({{"file", *phi}}));

  if (folder.isFrozen()) initial.set("potential_flow", Yaml::flag(false));
  if (!phi && folder.find({"constant/MRFProperties"}))
    initial.set("relative_flux", Yaml::flag(false));

  std::vector<Yaml> byPatch;
  for (const FolderPatch& patch : folder.patches) {
    const bool isCoupled =
        patch.patch.type != "cyclic" && patch.patch.type.find("yclic") != std::string::npos;
    byPatch.push_back(patch.patch.size == 0 || isCoupled ? Yaml() : folder.attempt([&] {
      return translatePatch(folder, files, setter, patch);
    }));
  }
  const Location where{folder.root / folder.startFolder};
  return {byPatchOrGroup(folder, byPatch).at(where), initial.at(where)};
}

}  // namespace spindrift::foam

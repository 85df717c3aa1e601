#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "importer/coordinates.hpp"
#include "importer/sections.hpp"

namespace spindrift::foam {
namespace {

const Names alwaysRecorded = {"residuals", "solverInfo", "continuityError", "CourantNo", "time"};
const Names derivedFieldTypes = {"yPlus", "wallShearStress", "vorticity", "Q"};
const Names flowChangers = {"setFlow", "limitFields", "setTimeStep", "runTimeControl",
                            "timeActivatedFileUpdate"};

Yaml watchedPatches(const Folder& folder, const Entry& entry) {
  const std::vector<Key> keys = entry.names();
  Yaml patches;
  Names groups;
  for (const FolderPatch& each : folder.patches) {
    if (each.patch.role() != PatchRole::Physical || each.patch.size == 0 || !each.matches(keys))
      continue;
    const auto isGroup = [&](const Key& key) { return contains(each.patch.groups, key.text()); };
    const auto group = std::find_if(keys.begin(), keys.end(), isGroup);
    if (group == keys.end()) {
      patches.add(each.patch.name);
    } else if (!contains(groups, group->text())) {
      patches.add(groups.emplace_back(group->text()));
    }
  }
  if (!patches) entry.fail("these name no patch");
  return patches;
}

double positiveNumber(const Entry& entry, const Dimensions& dimensions) {
  if (!(entry.number(dimensions) > 0)) entry.fail("must be greater than 0");
  return entry.number(dimensions);
}

Yaml forcesMonitor(const Folder& folder, const Dictionary& function, bool hasCoefficients) {
  requireUsual(function, {{"directForceDensity", "no"}});
  if (function.flagOr("porosity", false))
    function.at("porosity").fail("the force on porous zones is not measured");
  Yaml monitor =
      Yaml::map({{"type", "forces"}, {"patches", watchedPatches(folder, function.at("patches"))}});
  const Entry* given = function.find("rhoInf");
  const double density = given != nullptr ? positiveNumber(*given, {1, -3, 0}) : 1;
  monitor.set("density", density);
  if (const double reference = function.numberOr("pRef", 0, {1, -1, -2}); reference != 0)
    monitor.set("pressure", reference / density);

  Coordinates frame;
  if (function.find("CofR") == nullptr &&
      function.findFirstOf({"coordinateSystem", "origin"}) != nullptr) {
    frame = readCoordinates(function.sectionOrSelf("coordinateSystem"));
  }
  const auto vectorOr = [&](const char* key, const Vec3& otherwise) {
    const Entry* entry = function.find(key);
    return entry != nullptr ? entry->vector(ofLength) : otherwise;
  };
  monitor.set("centre", vectorOr("CofR", frame.origin));
  if (!hasCoefficients) return monitor;
  // OpenFOAM sets the drag's direction at right angles to the lift's.
  const Vec3 lift = vectorOr("liftDir", frame.axes[2]), along = vectorOr("dragDir", frame.axes[0]);
  const Vec3 drag = along - (dot(along, lift) / dot(lift, lift)) * lift;
  if (!std::isnormal(norm(drag)))
    function.at("liftDir").fail("must have a length, and differ from dragDir");
  return monitor.set("speed", positiveNumber(function.at("magUInf"), ofSpeed))
      .set("area", positiveNumber(function.at("Aref"), {0, 2, 0}))
      .set("length", positiveNumber(function.at("lRef"), ofLength))
      .set("drag", drag)
      .set("lift", lift);
}

Yaml probesMonitor(const Dictionary& function) {
  Yaml points;
  for (Values all = function.atFirstOf({"probeLocations", "points"}).list(); !all.atEnd();)
    points.add(all.vector());
  return points ? Yaml::map({{"type", "probe"}, {"points", points}}) : Yaml();
}

Yaml patchMonitor(const Folder& folder, const Dictionary& function, const std::string& type) {
  bool isFlowRate = type == "flowRatePatch" || type == "patchFlowRate";
  if (type == "surfaceFieldValue") {
    const Entry& region = function.atFirstOf({"regionType", "select", "patch"});
    const std::string operation = function.at("operation").word();
    isFlowRate = operation == "sum" && function.at("fields").values().text() == "(phi)";
    const bool onPatch = region.key.text() == "patch" || region.word() == "patch";
    if (!onPatch || (!isFlowRate && operation != "areaAverage")) return {};
  }
  return Yaml::map(
      {{"type", isFlowRate ? "flow_rate" : "patch_average"},
       {"patches", watchedPatches(folder, function.atFirstOf({"patch", "names", "name"}))}});
}

// The means are those of the solved fields over all the time since their start.
void warnOfOtherAverages(Folder& folder, const std::string& name, const Dictionary& function) {
  Names lost;
  for (const char* key : {"restartOnRestart", "restartOnOutput", "periodicRestart"}) {
    if (function.flagOr(key, false)) lost.emplace_back(key);
  }
  for (const char* key : {"restartTime", "window"}) {
    if (function.find(key) != nullptr) lost.emplace_back(key);
  }
  const Entry* fields = function.find("fields");
  const Items none;
  for (Values all = fields != nullptr ? fields->list() : Values(none, {}, ""); !all.atEnd();) {
    const std::string field = all.word();
    const Dictionary& item = all.comes(Item::Kind::Dictionary) ? all.dictionary() : function;
    if (!contains(folder.solvedFields(), field)) {
      lost.push_back(field + "Mean");
    } else if (field != "U" && field != "p" && item.flagOr("prime2Mean", false)) {
      lost.push_back(field + "Prime2Mean");
    }
    if (&item != &function && item.find("window") != nullptr) lost.push_back(field + "'s window");
    if (item.wordOr("base", "time") != "time" && folder.control.flagOr("adjustTimeStep", false))
      lost.push_back(field + "'s base");
  }
  if (lost.empty()) return;
  folder.report.warn({function.place(), fmt::format("of the function {}, these are left out: {}",
                                                    config::quote(name), fmt::join(lost, ", "))});
}

/// What the function objects of a case come to.
struct Functions {
  Yaml monitors;
  std::set<std::string> fields;
  std::optional<double> meansFrom;
  Names skipped;

  // False if there is nothing like it.
  bool add(Folder& folder, const std::string& name, const Dictionary& function) {
    const std::string type = function.at("type").word();
    if (!function.flagOr("enabled", true) || contains(alwaysRecorded, type)) return true;
    if (function.wordOr("region", "region0") != "region0") return false;
    if (contains(flowChangers, type)) {
      folder.report.warn(
          {function.place(),
           fmt::format("the function {} changes the run in OpenFOAM, but has no effect here",
                       config::quote(name))});
      return true;
    }
    if (contains(derivedFieldTypes, type)) {
      fields.insert(type);
      return true;
    }
    if (type == "fieldAverage") {
      const double unit = folder.isSteady() ? folder.control.numberOr("deltaT", 1, ofTime) : 1;
      const Entry* start = function.findFirstOf({"timeStart", "startTime"});
      const double from =
          std::max(start != nullptr ? start->number(ofTime) : 0, folder.startTime) / unit;
      warnOfOtherAverages(folder, name, function);
      return from == (meansFrom = meansFrom.value_or(from));
    }
    Yaml monitor;
    if (type.rfind("force", 0) == 0)
      monitor = forcesMonitor(folder, function, type.rfind("forceCoeffs", 0) == 0);
    if (type == "probes") monitor = probesMonitor(function);
    if (contains({"fieldMinMax", "minMaxMagnitude", "cellMin", "cellMax"}, type))
      monitor = Yaml::map({{"type", "extremes"}});
    if (contains({"surfaceFieldValue", "flowRatePatch", "patchFlowRate", "patchAverage"}, type))
      monitor = patchMonitor(folder, function, type);
    monitors.set(name, monitor.at(function.place()));
    return bool(monitor);
  }

  void addAll(Folder& folder, const Dictionary& all) {
    if (const std::optional<Item>& fault = all.fault())
      skipped.push_back(fmt::format("those at line {} ({})", fault->place.line, fault->text));
    for (const Entry& entry : all.entriesSoFar()) {
      if (!entry.isDictionary()) continue;
      const std::string& name = entry.key.text();
      try {
        if (!add(folder, name, entry.dictionary())) skipped.push_back(name);
      } catch (const InputError& error) {
        skipped.push_back(fmt::format("{} ({})", name, error.problems().front().message));
      }
    }
  }
};

}  // namespace

// No function object keeps a case from running.
Yaml translateFunctions(Folder& folder, Yaml& output) {
  Functions functions;
  Location where = folder.control.place();
  try {
    if (const Entry* entry = folder.control.find("functions")) {
      where = entry->place;
      if (entry->isDictionary() || !entry->list().atEnd())
        functions.addAll(folder, entry->dictionary());
    } else if (const auto file = folder.find({"system/functions"}); file && folder.isOrg) {
      where = {folder.root / *file};
      functions.addAll(folder, folder.read(*file));
    }
  } catch (const InputError& error) {
    functions.skipped.push_back(fmt::format("all ({})", error.problems().front().message));
  }
  if (!functions.skipped.empty()) {
    folder.report.warn(
        {where,
         fmt::format("these function objects are left out: {}", fmt::join(functions.skipped, ", ")),
         {"spindrift sample and ParaView can do most of that from the results"}});
  }
  if (!functions.fields.empty()) output.set("fields", Yaml::list(functions.fields));
  if (functions.meansFrom) output.set("means_from", *functions.meansFrom);
  return functions.monitors;
}

}  // namespace spindrift::foam

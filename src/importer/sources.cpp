#include <fmt/format.h>

#include "importer/coordinates.hpp"
#include "importer/sections.hpp"
#include "importer/time_functions.hpp"

namespace spindrift::foam {
namespace {

// The mesh's own zone, or else what the topoSetDict would make. Returns the zone's name.
std::string findZone(Folder& folder, const Entry& entry, bool isSet) {
  std::string name = entry.word();
  const auto stored = folder.meshFolder.empty() || !isSet
                          ? std::nullopt
                          : folder.find({folder.meshFolder + "/sets/" + name});
  const auto described = folder.cellSets.find(name);
  if (stored) {
    folder.addedZones[name + "_set"] = Yaml::map({{"file", *stored}}).at(entry.place);
    return name + "_set";
  }
  if (!isSet && contains(folder.meshZones, name) &&
      (!folder.meshFolder.empty() || described == folder.cellSets.end()))
    return name;
  if (described == folder.cellSets.end() || (!isSet && !described->second.isZone)) {
    if (folder.patches.empty()) return name;  // The mesh has its own problem.
    entry.fail(fmt::format("neither the mesh nor a topoSetDict has {}", config::quote(name)));
  }
  if (const std::optional<Problem>& problem = described->second.problem)
    throw InputError({*problem});
  if (isSet) name += "_set";
  folder.addedZones[name] = described->second.selection;
  return name;
}

Yaml selectedZone(Folder& folder, const Dictionary& settings) {
  const Entry* mode = settings.findFirstOf({"selectionMode", "select"});
  std::string kind = settings.find("cellSet") != nullptr ? "cellSet" : "cellZone";
  if (mode != nullptr) {
    Values word = mode->values();
    kind = choose(word, "the selection", {"all", "cellZone", "cellSet"}, "cellZone");
  }
  if (kind == "all") return {};
  const Entry& name = settings.at(kind);
  if (name.word() == "all" && !contains(folder.meshZones, "all")) return {};
  return Yaml(findZone(folder, name, kind == "cellSet")).at(name.place);
}

// A negative loss is a multiple of the largest.
Vec3 principalLosses(const Entry& entry, const Dimensions& dimensions) {
  Vec3 losses = entry.vector(dimensions);
  const double largest = std::max({losses[0], losses[1], losses[2]});
  for (double& loss : losses.components) loss = loss < 0 ? -loss * largest : loss;
  return losses;
}

Yaml porousZone(Folder& folder, const Dictionary& settings) {
  Values type = settings.at("type").values();
  choose(type, "the porosity model", {"DarcyForchheimer"}, "DarcyForchheimer");
  if (folder.hasLaminarModel) {
    type.fail(
        "beside a generalizedNewtonian model, porosity is not supported",
        {"the nearest is that law as the transportModel, whose viscosity the drag then has too"});
  }
  const Dictionary& law = settings.sectionOrSelf("DarcyForchheimerCoeffs");
  const Entry& system = law.at("coordinateSystem");
  const Coordinates frame = readCoordinates(
      system.isDictionary()
          ? system.dictionary()
          : folder.read("constant/coordinateSystems").at(system.word()).dictionary());
  return Yaml::map({{"type", "porosity"},
                    {"zone", selectedZone(folder, settings)},
                    {"darcy", principalLosses(law.at("d"), {0, -2, 0})},
                    {"forchheimer", principalLosses(law.at("f"), {0, -1, 0})},
                    {"e1", frame.axes[0]},
                    {"e2", frame.axes[1]}});
}

// Whatever else touches the zone turns with it. In later versions of openfoam.org, only MRFnoSlip
// does.
Yaml rotatingFrame(Folder& folder, const Dictionary& settings) {
  const Entry* excluded = settings.find("nonRotatingPatches");
  const std::vector<Key> keys = excluded != nullptr ? excluded->names() : std::vector<Key>();
  const bool byCondition = folder.isModular || !folder.frameWalls.empty();
  Yaml stationary;
  for (const FolderPatch& each : folder.patches) {
    const bool stands =
        byCondition ? !contains(folder.frameWalls, each.patch.name) : each.matches(keys);
    if (each.patch.role() == PatchRole::Physical && stands) stationary.add(each.patch.name);
  }
  const Entry& speed = settings.atFirstOf({"omega", "rpm"});
  const bool inRpm = speed.key.text() == "rpm";
  Yaml frame = Yaml::map(
      {{"type", "rotating_frame"},
       {"zone", selectedZone(folder, settings)},
       {"origin", settings.at("origin").vector(ofLength)},
       {"axis", settings.at("axis").vector()},
       {"omega", constantFunction(folder, settings, speed, 1, ofRate)[0] * (inRpm ? M_PI / 30 : 1)},
       {"stationary", stationary},
       {"walls_turn", "all"}});
  folder.warnOfUnread(settings);
  return frame;
}

Yaml fieldSource(Folder& folder, const Dictionary& settings, const Entry& rates) {
  const std::string& field = rates.key.text();
  const int width = field == "U" ? 3 : 1;
  Yaml source =
      Yaml::map({{"type", "source"}, {"zone", selectedZone(folder, settings)}, {"field", field}});
  if (rates.isDictionary()) {
    const Dictionary& parts = rates.dictionary();
    source.set("explicit", Yaml::components(constantFunction(folder, parts, parts.at("explicit"),
                                                             width, dimensionless)));
    const Entry& implicit = parts.at("implicit");
    if (!implicit.values().accept("none"))
      source.set("implicit", constantFunction(folder, parts, implicit, 1, dimensionless)[0]);
  } else {
    Values pair = rates.list();
    source.set("explicit", Yaml::components(pair.quantity(width, dimensionless)));
    source.set("implicit", pair.number());
  }
  Values mode = settings.at("volumeMode").values();
  if (choose(mode, "the volumeMode", {"specific", "absolute"}) == "absolute")
    source.set("total", Yaml::flag(true));
  return source.at(rates.place);
}

void requireWholeRun(const Folder& folder, const Dictionary& settings) {
  const Entry* start = settings.find("timeStart");
  if (start == nullptr || start->number(ofTime) < 0) return;
  const double from = start->number(ofTime), to = from + settings.at("duration").number(ofTime);
  if (from <= folder.startTime + folder.control.at("deltaT").number(ofTime) &&
      to >= folder.control.at("endTime").number(ofTime))
    return;
  start->fail("a source that acts for only a part of the run is not supported",
              {"the nearest is two runs, the second with --restart"});
}

void addOption(Folder& folder, const std::string& name, const Dictionary& option, Yaml& sources) {
  Values given = option.at("type").values();
  const std::string type = choose(
      given, "the source",
      {"explicitPorositySource", "porosityForce", "meanVelocityForce", "vectorSemiImplicitSource",
       "scalarSemiImplicitSource", "semiImplicitSource", "limitVelocity", "limitMag"},
      "a semiImplicitSource");
  const Dictionary& settings = option.sectionOrSelf(type + "Coeffs");
  requireWholeRun(folder, settings);
  Yaml source;
  if (type == "explicitPorositySource" || type == "porosityForce") {
    source = porousZone(folder, settings);
  } else if (type == "meanVelocityForce") {
    if (const Entry* factor = settings.find("relaxation");
        factor != nullptr && factor->number() != 1) {
      folder.report.warn(
          {factor->place, "relaxation has no effect: the mean velocity is met in every step"});
    }
    source = Yaml::map({{"type", "mean_velocity"},
                        {"correct_predictor", Yaml::flag(true)},
                        {"zone", selectedZone(folder, settings)},
                        {"U", settings.at("Ubar").vector(ofSpeed)}});
  } else if (type.rfind("limit", 0) == 0) {
    requireUsual(settings, {{"U", "U"}, {"field", "U"}});
    source = Yaml::map({{"type", "velocity_limit"},
                        {"zone", selectedZone(folder, settings)},
                        {"max", settings.at("max").number(ofSpeed)}});
  } else {
    const std::vector<Entry>& all =
        settings.atFirstOf({"sources", "injectionRateSuSp"}).dictionary().entries();
    for (const Entry& rates : all) {
      if (rates.key.text() != "p" && contains(folder.solvedFields(), rates.key.text())) {
        sources.set(all.size() == 1 ? name : name + "_" + rates.key.text(),
                    fieldSource(folder, settings, rates));
      } else {
        folder.report.warn(
            {rates.place, fmt::format("this source has no effect, as {} is not solved for",
                                      config::quote(rates.key.text()))});
      }
    }
  }
  sources.set(name, source.at(option.place()));
}

// Calls add(name, entries) for each dictionary of the file that is active.
template <class Add>
void forEachActive(Folder& folder, const Names& paths, const Add& add) {
  const auto file = folder.find(paths);
  if (!file) return;
  folder.report.attempt([&] {
    const Dictionary all = folder.read(*file);
    for (const Entry& entry : all.sectionOrSelf("options").entries()) {
      if (!entry.isDictionary()) continue;
      folder.report.attempt([&] {
        if (entry.dictionary().flagOr("active", true)) add(entry.key.text(), entry.dictionary());
      });
    }
  });
}

}  // namespace

Yaml translateSources(Folder& folder) {
  Yaml sources;
  if (folder.application == Application::Ico) return sources;
  forEachActive(folder, folder.isFrozen() ? Names() : Names{"constant/MRFProperties"},
                [&](const std::string& name, const Dictionary& settings) {
                  sources.set(name, rotatingFrame(folder, settings).at(settings.place()));
                });
  if (folder.application == Application::Potential) return sources;
  if (folder.application == Application::PorousSimple) {
    forEachActive(folder, {"constant/porosityProperties"},
                  [&](const std::string& name, const Dictionary& settings) {
                    sources.set(name, porousZone(folder, settings).at(settings.place()));
                  });
  }
  const auto add = [&](const std::string& name, const Dictionary& option) {
    addOption(folder, name, option, sources);
  };
  const bool hasModels = folder.isOrg && folder.find({"constant/fvModels", "system/fvConstraints"});
  if (!hasModels) forEachActive(folder, {"constant/fvOptions", "system/fvOptions"}, add);
  if (hasModels) {
    for (const char* file : {"constant/fvModels", "system/fvConstraints"})
      forEachActive(folder, {file}, add);
  }
  return sources;
}

}  // namespace spindrift::foam

#include "importer/folder.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>

#include "io/input_file.hpp"

namespace spindrift::foam {
namespace {

namespace fs = std::filesystem;

struct Solver {
  const char* name;
  Application application;
  const char* section;
  Variant variant = Variant::Plain;
};

// The first with a section is what that section suggests.
constexpr Solver solvers[] = {
    {"simpleFoam", Application::Simple, "SIMPLE"},
    {"pimpleFoam", Application::Pimple, "PIMPLE"},
    {"pisoFoam", Application::Piso, "PISO"},
    {"potentialFoam", Application::Potential, "potentialFlow"},
    {"icoFoam", Application::Ico, "PISO"},
    {"porousSimpleFoam", Application::PorousSimple, "SIMPLE"},
    {"nonNewtonianIcoFoam", Application::Ico, "PISO", Variant::NonNewtonian},
    {"buoyantBoussinesqSimpleFoam", Application::Simple, "SIMPLE", Variant::Buoyant},
    {"buoyantBoussinesqPimpleFoam", Application::Pimple, "PIMPLE", Variant::Buoyant},
    {"scalarTransportFoam", Application::Piso, "SIMPLE", Variant::Frozen}};

bool bannerSaysOrg(const fs::path& file) {
  std::string start(1000, '\0');
  InputFile(findPlainOrGzipped(file).value_or(file)).read(start.data(), start.size());
  return start.find("https://openfoam.org") != std::string::npos;
}

// Banners are often stale, so they count last.
std::string chooseDialect(Folder& folder, const std::string& given) {
  if (!given.empty()) {
    if (given != "com" && given != "org")
      refuse({"--set dialect"}, "the dialect", given, {"com", "org"});
    folder.isOrg = given == "org";
    return "as --set asks";
  }
  const auto ofOrg = folder.find({"constant/momentumTransport", "constant/physicalProperties",
                                  "constant/fvModels", "system/fvConstraints"});
  if (folder.isModular || (ofOrg && !folder.find({"constant/turbulenceProperties"}))) {
    folder.isOrg = true;
    return folder.isModular ? "by its solver module" : "by " + *ofOrg;
  }
  folder.isOrg = bannerSaysOrg(folder.root / "system/controlDict");
  return folder.isOrg ? "by the controlDict's banner" : "as nothing points to the other";
}

std::string inferSolver(const Folder& folder) {
  const bool hasPrgh = folder.solution.section("solvers").findSoFar("p_rgh", false) != nullptr;
  for (const Solver& solver : solvers) {
    if (folder.solution.find(solver.section) == nullptr ||
        hasPrgh != (solver.variant == Variant::Buoyant))
      continue;
    const bool hasModel =
        folder.find({"constant/turbulenceProperties", "constant/momentumTransport"}).has_value();
    return solver.application == Application::Piso && !hasModel ? "icoFoam" : solver.name;
  }
  throw InputError(folder.solution.place(),
                   "there is no SIMPLE, PISO or PIMPLE section to tell the solver by");
}

bool hasSteadyScheme(const Folder& folder, const std::string& term) {
  const Entry* ddt = folder.schemes.section("ddtSchemes").findFirstOf({term, "default"});
  return ddt != nullptr && ddt->values().accept("steadyState");
}

std::string chooseApplication(Folder& folder, const std::string& given) {
  const Entry* stated = folder.control.find("application");
  std::string name = !given.empty() ? given : stated != nullptr ? stated->word() : "";
  folder.isModular =
      name == "foamRun" || (given.empty() && folder.control.find("solver") != nullptr);
  if (folder.isModular) {
    Values module = folder.control.at("solver").values();
    choose(module, "the solver module", {"incompressibleFluid"});
    folder.application =
        hasSteadyScheme(folder, "default") ? Application::Simple : Application::Pimple;
    const Entry* section = folder.solution.findFirstOf({"PIMPLE", "SIMPLE", "PISO"});
    folder.algorithmSection = section != nullptr ? section->key.text() : "PIMPLE";
    return "foamRun with incompressibleFluid";
  }

  Names names;
  for (const Solver& solver : solvers) names.emplace_back(solver.name);
  const auto solverNamed = [&] {
    return solvers[std::find(names.begin(), names.end(), name) - names.begin()];
  };
  if (!name.empty() && !contains(names, name)) {
    refuse(given.empty() ? Location(stated->place) : Location{"--set application"}, "the solver",
           name, names, folder.solution.find("SIMPLE") != nullptr ? "simpleFoam" : "pimpleFoam");
  }
  const bool inferred =
      name.empty() || (given.empty() && solverNamed().variant != Variant::Frozen &&
                       folder.solution.find(solverNamed().section) == nullptr);
  if (inferred) name = inferSolver(folder);
  folder.application = solverNamed().application;
  folder.variant = solverNamed().variant;
  if (folder.isFrozen() && hasSteadyScheme(folder, "ddt(T)"))
    folder.application = Application::Simple;
  folder.algorithmSection = solverNamed().section;
  return inferred ? name + ", by its fvSolution" : name;
}

void chooseStart(Folder& folder) {
  const Entry* rule = folder.control.find("startFrom");
  const std::string from = rule != nullptr ? rule->word() : "latestTime";
  const std::map<double, std::string> times = timesIn(folder.root);
  if (from == "startTime") {
    folder.startTime = folder.control.at("startTime").number(ofTime);
  } else if (from != "firstTime" && from != "latestTime") {
    refuse(rule->place, "startFrom", from, {"startTime", "firstTime", "latestTime"});
  } else if (!times.empty()) {
    folder.startTime = from == "firstTime" ? times.begin()->first : times.rbegin()->first;
  }
  Names candidates;
  for (const auto& [time, name] : times) {
    if (std::abs(time - folder.startTime) <= 1e-6 * std::abs(time)) candidates.push_back(name);
  }
  if (folder.startTime == 0) candidates.insert(candidates.end(), {"0.orig", "0.org"});
  for (auto name = candidates.rbegin(); name != candidates.rend(); ++name) {
    if (folder.find({*name + "/U", *name + "/U.orig"})) folder.startFolder = *name;
  }
}

}  // namespace

Folder::Folder(const fs::path& folder, const TranslationOptions& options)
    : root(folder), reader{folder, false} {
  if (options.meshOnly) return;
  control = attempt([&] { return read("system/controlDict"); });
  schemes = attempt([&] { return read("system/fvSchemes"); });
  solution = attempt([&] { return read("system/fvSolution"); });
  report.throwErrors();
  const std::string solver = chooseApplication(*this, options.application);
  const std::string evidence = chooseDialect(*this, options.dialect);
  chooseStart(*this);
  notes.push_back(fmt::format("a case for {}, from {}/", solver, startFolder));
  notes.push_back(fmt::format("dialect: openfoam.{}, {}; --set dialect={} changes that",
                              isOrg ? "org" : "com", evidence, isOrg ? "com" : "org"));
}

Names Folder::solvedFields() const {
  if (isFrozen()) return {"T"};
  Names fields = {"U", "p"};
  fields.insert(fields.end(), modelFields.begin(), modelFields.end());
  if (isBuoyant()) fields.emplace_back("T");
  return fields;
}

std::string Folder::clock() const {
  const double step = control.numberOr("deltaT", 1, ofTime);
  return isSteady() && step != 1 ? fmt::format("({}*t)", step) : "t";
}

std::optional<std::string> Folder::find(const Names& paths) const {
  for (const std::string& path : paths) {
    if (const auto found = findPlainOrGzipped(root / path))
      return found->extension() == ".gz" ? path + ".gz" : path;
  }
  return std::nullopt;
}

std::map<double, std::string> timesIn(const fs::path& folder) {
  std::map<double, std::string> found;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename();
    double time = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), time);
    if (error == std::errc() && *end == '\0' && std::isfinite(time) &&
        entry.is_directory(unreadable))
      found[time] = name;
  }
  return found;
}

std::string Folder::addTable(const std::string& about, Yaml table) {
  std::string name = fmt::format("{}_{}", about, tables.node().children.size() + 1);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (std::isalpha(name[0]) == 0) name = "table" + name;
  tables.set(name, std::move(table));
  return name;
}

void Folder::warnOfUnread(const Dictionary& dictionary) {
  for (const Problem& problem : dictionary.unread()) report.warn(problem);
}

Names FolderPatch::groups() const {
  Names all = patch.groups;
  if (patch.type != "patch") all.push_back(patch.type);
  return all;
}

bool FolderPatch::matches(const std::vector<Key>& keys) const {
  Names names = groups();
  names.push_back(patch.name);
  return std::any_of(keys.begin(), keys.end(), [&](const Key& key) {
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return key.matches(name); });
  });
}

void refuse(const Location& where, const std::string& what, const std::string& name,
            const Names& choices, const std::string& nearest) {
  Problem problem{where, fmt::format("{} {} is not supported", what, config::quote(name))};
  problem.choices(name, "supported", choices);
  if (problem.hints.size() == 1 && !nearest.empty())
    problem.hints.insert(problem.hints.begin(), "the nearest is " + nearest);
  throw InputError({problem});
}

std::string choose(Values& values, const std::string& what, const Names& choices,
                   const std::string& nearest) {
  const Place place = values.place();
  std::string name = values.word();
  if (!contains(choices, name)) refuse(place, what, name, choices, nearest);
  return name;
}

void requireUsual(const Dictionary& dictionary, const std::map<std::string, std::string>& usual) {
  std::vector<Problem> problems;
  for (const auto& [key, value] : usual) {
    const Entry* entry = dictionary.find(key);
    if (entry == nullptr) continue;
    const bool same = value == "yes" || value == "no" ? entry->flag() == (value == "yes")
                      : std::isdigit(value[0]) != 0   ? entry->number() == std::stod(value)
                                                      : entry->values().text() == value;
    if (same) continue;
    problems.push_back(
        {entry->place,
         fmt::format("{} {} is not supported", key, config::quote(entry->values().text())),
         {fmt::format("the nearest is {} {}", key, value)}});
  }
  if (!problems.empty()) throw InputError(problems);
}

}  // namespace spindrift::foam

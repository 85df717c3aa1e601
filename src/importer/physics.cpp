#include "importer/sections.hpp"
#include "settings/turbulence.hpp"

namespace spindrift::foam {
namespace {

TurbulenceModel chooseModel(const Dictionary& section, const std::string& type) {
  Names names;
  for (const auto& [name, model] : turbulenceModels) {
    if (resolvesEddies(model) == (type == "LES")) names.emplace_back(name);
  }
  Values given = section.atFirstOf({type + "Model", "model"}).values();
  const auto has = [&](const char* part) { return given.text().find(part) != std::string::npos; };
  const char* const nearest = type == "RAS" ? (has("mega") ? "kOmegaSST" : "kEpsilon")
                              : has("mega") ? "kOmegaSSTDDES"
                              : has("DES")  ? "SpalartAllmarasDDES"
                                            : "WALE";
  const std::string name = choose(given, "the turbulence model", names, nearest);
  return std::find_if(std::begin(turbulenceModels), std::end(turbulenceModels),
                      [&](const auto& row) { return row.name == name; })
      ->value;
}

void readNumbers(const Dictionary& given, const Coefficients& usual, Yaml& changed) {
  for (const auto& [key, value] : usual) {
    if (given.numberOr(key, value) != value)
      changed.set(key, Yaml(given.at(key).number()).at(given.at(key).place));
  }
}

// A damped width holds the geometric one. Either's coefficients may stand beside its name.
Yaml translateWidth(Folder& folder, const Dictionary& les) {
  const FilterSettings usual;
  Values words = les.at("delta").values();
  const std::string type =
      choose(words, "the filter width", {"cubeRootVol", "maxDeltaxyz", "Prandtl", "vanDriest"},
             isSubgrid(folder.model) ? "cubeRootVol" : "maxDeltaxyz");
  Yaml width = Yaml::map({{"type", type}});
  const bool damped = type == "Prandtl" || type == "vanDriest";
  const Dictionary& outer = les.sectionOrSelf(type + "Coeffs");
  std::string geometric = type;
  if (damped) {
    Values inner = outer.at("delta").values();
    geometric = choose(inner, "under " + type + ", the filter width",
                       {"cubeRootVol", "maxDeltaxyz"}, "cubeRootVol");
    if (geometric != "cubeRootVol") width.set("delta", geometric);
    // OpenFOAM looks for kappa outside.
    readNumbers(les, {{"kappa", usual.kappa}}, width);
    readNumbers(outer, {{"Cdelta", usual.Cdelta}}, width);
  }
  if (type == "vanDriest") {
    readNumbers(outer, {{"Aplus", usual.Aplus}}, width);
    requireUsual(outer, {{"calcInterval", "1"}});
  }
  const Dictionary& own = damped ? outer.sectionOrSelf(geometric + "Coeffs") : outer;
  const FilterWidth kind =
      geometric == "maxDeltaxyz" ? FilterWidth::LargestSide : FilterWidth::CubeRootVolume;
  readNumbers(own, {{"deltaCoeff", usualDeltaCoeff(kind)}}, width);

  // Cases keep the coefficients of the widths and the models that they do not use.
  for (const Dictionary* section : {&les, &outer}) {
    for (const Entry& entry : section->entries()) {
      if (entry.isDictionary()) section->pass({entry.key.text()});
    }
  }
  if (&outer != &les && damped) folder.warnOfUnread(outer);
  if (&own != &les && (&own != &outer || !damped)) folder.warnOfUnread(own);
  return (width.node().children.size() == 1 ? Yaml(type) : width).at(words.place());
}

void requireUsualEddies(TurbulenceModel model, const Dictionary& given) {
  if (model == TurbulenceModel::DynamicKEquation) requireUsual(given, {{"filter", "simple"}});
  // Nothing that is solved depends on these.
  if (model == TurbulenceModel::Wale) given.pass({"Ck", "Ce"});
  if (isSubgrid(model)) return;
  requireUsual(given, {{"useSigma", "no"}, {"shielding", "standard"}});
  if (model == TurbulenceModel::SpalartAllmarasDdes)
    requireUsual(given, {{"lowReCorrection", "yes"}});
}

Yaml translateModel(Folder& folder, const Dictionary& section, const std::string& type) {
  folder.model = chooseModel(section, type);
  const std::string name(nameOf(turbulenceModels, folder.model));
  const ModelDescription description = describeModel(folder.model);
  folder.modelFields = description.fields;
  requireUsual(section, {{"turbulence", "yes"}, {"viscosityModel", "Newtonian"}});
  section.pass({"printCoeffs"});

  const Dictionary& given = section.sectionOrSelf(name + "Coeffs");
  requireUsual(given, {{"F3", "no"}, {"decayControl", "no"}, {"ft2", "no"}});
  Yaml coefficients;
  for (const auto& [key, usual] : description.coefficients) {
    const bool dropsC3 = folder.isOrg && key == "C3";
    const double value = given.numberOr(key, dropsC3 ? 0 : usual);
    if (value != usual) coefficients.set(key, Yaml(value).at(given.place()));
    if (key == "Cmu") folder.modelCmu = value;
  }
  Yaml turbulence = Yaml::map({{"model", name}, {"coefficients", coefficients}});
  if (resolvesEddies(folder.model)) {
    folder.report.attempt([&] { requireUsualEddies(folder.model, given); });
    turbulence.set("delta", translateWidth(folder, section));
  } else if (folder.isModular && description.fields.size() == 2) {
    turbulence.set("max_viscosity_ratio", section.numberOr("nutMaxCoeff", 1e5));
  }
  folder.warnOfUnread(section);
  folder.warnOfUnread(given);
  return turbulence.at(section.place());
}

}  // namespace

Dictionary readProperties(Folder& folder, const std::string& ofCom, const std::string& ofOrg) {
  const Names paths = {"constant/" + (folder.isOrg ? ofOrg : ofCom),
                       "constant/" + (folder.isOrg ? ofCom : ofOrg)};
  return folder.read(folder.find(paths).value_or(paths.front()));
}

Yaml translateTurbulence(Folder& folder) {
  if (!folder.readsTurbulence()) return {};
  const Dictionary properties = readProperties(folder, "turbulenceProperties", "momentumTransport");
  Values words = properties.at("simulationType").values();
  const std::string type = choose(words, "the simulationType", {"laminar", "RAS", "LES"}, "RAS");
  if (type != "laminar") return translateModel(folder, properties.at(type).dictionary(), type);
  return {};
}

}  // namespace spindrift::foam

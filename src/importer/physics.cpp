#include "importer/sections.hpp"
#include "settings/turbulence.hpp"

namespace spindrift::foam {
namespace {

Dictionary readProperties(Folder& folder, const std::string& ofCom, const std::string& ofOrg) {
  const Names paths = {"constant/" + (folder.isOrg ? ofOrg : ofCom),
                       "constant/" + (folder.isOrg ? ofCom : ofOrg)};
  return folder.read(folder.find(paths).value_or(paths.front()));
}

const Choice<TurbulenceModel>& chooseModel(const Dictionary& ras) {
  Names names;
  for (const auto& model : turbulenceModels) names.emplace_back(model.name);
  Values given = ras.atFirstOf({"RASModel", "model"}).values();
  const bool hasOmega = given.text().find("mega") != std::string::npos;
  const std::string name =
      choose(given, "the turbulence model", names, hasOmega ? "kOmegaSST" : "kEpsilon");
  return turbulenceModels[std::find(names.begin(), names.end(), name) - names.begin()];
}

Yaml translateRas(Folder& folder, const Dictionary& ras) {
  const auto& [name, model] = chooseModel(ras);
  const ModelDescription description = describeModel(model);
  folder.modelFields = description.fields;
  requireUsual(ras, {{"turbulence", "yes"}, {"viscosityModel", "Newtonian"}});
  ras.pass({"printCoeffs"});

  const Dictionary& given = ras.sectionOrSelf(std::string(name) + "Coeffs");
  requireUsual(given, {{"F3", "no"}, {"decayControl", "no"}, {"ft2", "no"}});
  Yaml coefficients;
  for (const auto& [key, usual] : description.coefficients) {
    const bool dropsC3 = folder.isOrg && key == "C3";
    const double value = given.numberOr(key, dropsC3 ? 0 : usual);
    if (value != usual) coefficients.set(key, Yaml(value).at(given.place()));
    if (key == "Cmu") folder.modelCmu = value;
  }
  Yaml turbulence = Yaml::map({{"model", std::string(name)}, {"coefficients", coefficients}});
  if (folder.isModular && description.fields.size() == 2) {
    turbulence.set("max_viscosity_ratio", ras.numberOr("nutMaxCoeff", 1e5));
  }
  folder.warnOfUnread(ras);
  folder.warnOfUnread(given);
  return turbulence.at(ras.place());
}

}  // namespace

Yaml translateFluid(Folder& folder) {
  if (folder.application == Application::Potential) return {};
  const Dictionary properties = readProperties(folder, "transportProperties", "physicalProperties");
  if (folder.application != Application::Ico) {
    if (const Entry* model = properties.findFirstOf({"transportModel", "viscosityModel"})) {
      Values name = model->values();
      choose(name, "the viscosity model", {"Newtonian", "constant"}, "Newtonian");
    }
  }
  const Entry& nu = properties.at("nu");
  return Yaml::map({{"nu", nu.number(ofViscosity)}}).at(nu.place);
}

Yaml translateTurbulence(Folder& folder) {
  if (folder.application == Application::Ico || folder.application == Application::Potential)
    return {};
  const Dictionary properties = readProperties(folder, "turbulenceProperties", "momentumTransport");
  Values type = properties.at("simulationType").values();
  if (choose(type, "the simulationType", {"laminar", "RAS"}, "RAS") == "RAS") {
    return translateRas(folder, properties.at("RAS").dictionary());
  }
  requireUsual(properties.section("laminar"), {{"model", "Stokes"}, {"laminarModel", "Stokes"}});
  return {};
}

}  // namespace spindrift::foam

#include "importer/sections.hpp"

namespace spindrift::foam {
namespace {

// p is relaxed as a field, and the others as equations. An old list has them all together.
Yaml relaxationFactor(const Folder& folder, const std::string& field, bool final) {
  const Dictionary& all = folder.solution.section("relaxationFactors");
  const bool grouped =
      all.findSoFar("fields", false) != nullptr || all.findSoFar("equations", false) != nullptr;
  const Entry* group = all.findSoFar(field == "p" ? "fields" : "equations", false);
  if (grouped && group == nullptr) return {};
  const std::string name = folder.theirName(field);
  Names keys = {final ? name + "Final" : name};
  if (folder.isOrg) keys.push_back(name);
  keys.emplace_back("default");
  const Entry* entry = (grouped ? group->dictionary() : all).findFirstOf(keys);
  return entry != nullptr && entry->number() > 0 ? Yaml(entry->number()).at(entry->place) : Yaml();
}

Yaml steadyRelaxation(const Folder& folder) {
  Yaml factors;
  for (const std::string& field : folder.solvedFields()) {
    const Yaml factor = relaxationFactor(folder, field, false);
    factors.set(field, factor ? factor : field == "p" ? "1" : "none");
  }
  return factors;
}

// pisoFoam relaxes its equations by their plain names, and never p.
Yaml transientRelaxation(const Folder& folder, bool severalOuter) {
  if (folder.application == Application::Ico) return {};
  const bool isPiso = folder.application == Application::Piso;
  Yaml factors, final;
  for (const std::string& field : folder.solvedFields()) {
    if (severalOuter && !contains(folder.modelFields, field))
      factors.set(field, relaxationFactor(folder, field, false));
    if (!isPiso || field != "p") final.set(field, relaxationFactor(folder, field, !isPiso));
  }
  return factors.set("final", final);
}

Yaml residualLimits(const Folder& folder, const Dictionary& controls, bool predicts) {
  Yaml limits;
  for (const std::string& field : folder.solvedFields()) {
    const Entry* entry = controls.section("residualControl").find(folder.theirName(field));
    if (entry == nullptr || (field == "U" && !predicts)) continue;
    const double limit =
        entry->isDictionary() ? entry->dictionary().at("tolerance").number() : entry->number();
    if (limit <= 0) return Yaml::map();
    limits.set(field, Yaml(std::min(limit, 1.0)).at(entry->place));
  }
  return Yaml::map({{"residuals", limits}});
}

// Turbulence is solved after the loop, so its residuals cannot end it.
Yaml outerResidualLimits(Folder& folder, const Dictionary& controls) {
  const Dictionary& given =
      controls.section(folder.isOrg ? "outerCorrectorResidualControl" : "residualControl");
  Yaml limits;
  if (const Entry* T = folder.isBuoyant() ? given.find("T") : nullptr)
    folder.report.warn({T->place, "this has no effect: only U and p_rgh can end the outer loop"});
  for (const char* field : {"U", "p"}) {
    const Entry* entry = given.find(folder.theirName(field));
    if (entry == nullptr) continue;
    const Dictionary& limit = entry->dictionary();
    limits.set(field, Yaml::map({{"tolerance", limit.at("tolerance").number()},
                                 {"relative", limit.numberOr("relTol", 0)}})
                          .at(entry->place));
  }
  return limits;
}

void translateSteady(Folder& folder, const Dictionary& controls, Yaml& solver) {
  if (folder.isModular) requireUsual(controls, {{"nOuterCorrectors", "1"}, {"nCorrectors", "1"}});
  bool predicts = controls.flagOr("momentumPredictor", true);
  if (folder.application == Application::PorousSimple) {
    const double sweeps = controls.numberOr("nUCorrectors", 0);
    solver.set("porosity", sweeps > 0 ? "implicit" : "unrelaxed");
    if (sweeps > 0) solver.set("porosity_sweeps", sweeps);
    predicts = sweeps <= 0;
  }
  if (!predicts) solver.set("momentum_predictor", Yaml::flag(false));
  // The model's equations keep a time derivative that the flow's do not have.
  const Entry* ddt = folder.schemes.section("ddtSchemes").find("default");
  if (ddt != nullptr && !folder.modelFields.empty() && ddt->values().accept("Euler")) {
    solver.set("turbulence_step", folder.control.at("deltaT").number(ofTime));
  }
  solver
      .set("consistent",
           Yaml::flag(folder.application == Application::Simple &&
                      folder.variant == Variant::Plain && controls.flagOr("consistent", false)))
      .set("relaxation", steadyRelaxation(folder))
      .set("converged", residualLimits(folder, controls, predicts));
}

void translateTransient(Folder& folder, const Dictionary& controls, Yaml& solver) {
  solver.set("correctors", controls.numberOr("nCorrectors", 1));
  if (!controls.flagOr("momentumPredictor", true))
    solver.set("momentum_predictor", Yaml::flag(false));
  const double outer =
      folder.application == Application::Pimple ? controls.numberOr("nOuterCorrectors", 1) : 1;
  solver.set("relaxation", transientRelaxation(folder, outer > 1));
  controls.pass({"ddtCorr"});
  if (folder.application != Application::Pimple) return;

  if (outer > 1)
    solver.set("outer_correctors", outer)
        .set("outer_residuals", outerResidualLimits(folder, controls));
  if (!folder.isBuoyant() && controls.flagOr("consistent", false))
    solver.set("consistent", Yaml::flag(true));
  if (outer > 1 && folder.hasViscosityLaw) solver.set("lag_viscosity", Yaml::flag(true));
  if (outer > 1 && (folder.isTurbulent() || folder.hasViscosityLaw)) {
    requireUsual(controls, {{"turbOnFinalIterOnly", "yes"}, {"transportCorrectionFinal", "yes"}});
  }
  requireUsual(controls, {{"solveFlow", "yes"}, {"frozenFlow", "no"}, {"SIMPLErho", "no"}});
  // These concern moving meshes, or only loosen a tolerance.
  controls.pass({"turbOnFinalIterOnly", "transportCorrectionFinal", "residualControl",
                 "outerCorrectorResidualControl", "correctPhi", "checkMeshCourantNo",
                 "moveMeshOuterCorrectors", "finalOnLastPimpleIterOnly"});
}

Yaml pressureReference(const Folder& folder, const Dictionary& controls) {
  const Entry* place = controls.findFirstOf({"pRefCell", "pRefPoint"});
  const double value = controls.numberOr("pRefValue", 0, ofKinematicPressure);
  controls.pass({"pRefPoint", "PhiRefCell", "PhiRefPoint", "PhiRefValue"});
  if (place == nullptr || folder.fixesPressure) return {};
  Yaml reference = place->key.text() == "pRefCell"
                       ? Yaml::map({{"cell", place->integer()}})
                       : Yaml::map({{"point", place->vector(ofLength)}});
  return reference.set("value", value).at(place->place);
}

}  // namespace

Yaml translateAlgorithm(Folder& folder) {
  const Dictionary& controls = folder.algorithm();
  const bool isPiso =
      folder.application != Application::Pimple && !transientRelaxation(folder, false);
  const bool isPotential = folder.application == Application::Potential;
  Yaml solver = Yaml::map({{"algorithm", isPotential         ? "potential"
                                         : folder.isSteady() ? "simple"
                                         : isPiso            ? "piso"
                                                             : "pimple"}});
  folder.report.attempt([&] { translateTime(folder, solver); });
  if (const double passes = controls.numberOr("nNonOrthogonalCorrectors", 0);
      passes != 0 || isPotential) {
    solver.set("non_orthogonal_correctors", passes);
  } else if (folder.variant == Variant::NonNewtonian) {
    // Without one, a skewed mesh is stable only through the errors of OpenFOAM's loose GAMG.
    solver.set("non_orthogonal_correctors", "auto");
  }
  if (!isPotential)
    (folder.isSteady() ? translateSteady : translateTransient)(folder, controls, solver);
  solver.set(folder.isFrozen() ? "frozen_flow" : "pressure_reference",
             folder.isFrozen() ? Yaml::flag(true) : pressureReference(folder, controls));
  folder.warnOfUnread(controls);
  return solver.at(controls.place());
}

}  // namespace spindrift::foam

#include "openfoam/import/sections.hpp"

namespace spindrift::foam {
namespace {

// p is relaxed as a field, and the others as equations. An old list has them all together.
const Entry* findRelaxation(const Folder& folder, const std::string& field, bool final) {
  const Dictionary& all = folder.solution.section("relaxationFactors");
  const bool grouped =
      all.findSoFar("fields", false) != nullptr || all.findSoFar("equations", false) != nullptr;
  passOtherFields(all);
  for (const char* part : {"fields", "equations"}) {
    if (all.findSoFar(part, false) != nullptr) passOtherFields(all.section(part));
  }
  const Entry* group = all.findSoFar(field == "p" ? "fields" : "equations", false);
  if (grouped && group == nullptr) return nullptr;
  const std::string name = folder.schemesName(field);
  Names keys = {final ? name + "Final" : name};
  if (folder.isOrg) keys.push_back(name);
  keys.emplace_back("default");
  const Entry* entry = (grouped ? group->dictionary() : all).findFirstOf(keys);
  return entry != nullptr && (entry->number() > 0 || field == "p") ? entry : nullptr;
}

Yaml relaxationFactor(const Folder& folder, const std::string& field, bool final) {
  const Entry* entry = findRelaxation(folder, field, final);
  return entry != nullptr ? Yaml(entry->number()).at(entry->place) : Yaml();
}

Yaml steadyRelaxation(const Folder& folder) {
  Yaml factors;
  for (const std::string& field : folder.solvedFields()) {
    const Yaml factor = relaxationFactor(folder, field, false);
    factors.set(field, factor ? factor : field == "p" ? "1" : "none");
  }
  return factors;
}

// pisoFoam and function objects relax their equations by their plain names, and never p.
Yaml transientRelaxation(const Folder& folder, bool severalOuter) {
  const bool isPiso = folder.application == Application::Piso;
  Yaml factors, final;
  for (const std::string& field : folder.solvedFields()) {
    if (folder.scalarNamed(field) != nullptr) {
      final.set(field, relaxationFactor(folder, field, false));
      continue;
    }
    if (folder.application == Application::Ico) continue;
    if (severalOuter && !contains(folder.modelFields, field))
      factors.set(field, relaxationFactor(folder, field, false));
    if (!isPiso || field != "p") final.set(field, relaxationFactor(folder, field, !isPiso));
  }
  return factors.set("final", final);
}

Yaml residualLimits(const Folder& folder, const Dictionary& controls, bool predicts) {
  Yaml limits;
  passOtherFields(controls.section("residualControl"));
  for (const std::string& field : folder.solvedFields()) {
    const Entry* entry = controls.section("residualControl").find(folder.theirName(field));
    if (entry == nullptr || (field == "U" && !predicts)) continue;
    const double limit =
        entry->isDictionary() ? entry->dictionary().at("tolerance").number() : entry->number();
    if (entry->isDictionary()) entry->dictionary().pass({"relTol"});
    if (limit <= 0) return Yaml::map();
    limits.set(field, Yaml(std::min(limit, 1.0)).at(entry->place));
  }
  const auto& stated = limits.node().children;
  if (limits && std::all_of(stated.begin(), stated.end(),
                            [](const config::Node& each) { return each.text == "1"; }))
    controls.at("residualControl").fail("limits of 1 or more would end the run at once");
  return Yaml::map({{"residuals", limits}});
}

// Turbulence is solved after the loop, so its residuals cannot end it.
Yaml outerResidualLimits(Folder& folder, const Dictionary& controls) {
  const Dictionary& given =
      controls.section(folder.isOrg ? "outerCorrectorResidualControl" : "residualControl");
  Yaml limits;
  passOtherFields(given);
  if (const Entry* T = folder.isBuoyant() ? given.find("T") : nullptr)
    T->fail("a residual of T that ends the outer loop is not supported",
            {"only U and p_rgh can end it"});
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
  const Entry* ddt = folder.modelFields.empty()
                         ? nullptr
                         : folder.schemes.section("ddtSchemes")
                               .findFirstOf({"ddt(" + folder.modelFields.front() + ")", "default"});
  if (ddt != nullptr && ddt->values().accept("Euler")) {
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
  const double outer = folder.application == Application::Pimple && !folder.isFrozen()
                           ? controls.numberOr("nOuterCorrectors", 1)
                           : 1;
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
  requireUsual(controls, {{"solveFlow", "yes"}});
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

double steadyRelaxationOf(const Folder& folder, const std::string& field) {
  const Entry* entry = findRelaxation(folder, field, false);
  return entry != nullptr ? entry->number() : 1;
}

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
  const bool onlyCarries = folder.isFrozen() && folder.isModular;
  if (onlyCarries && folder.scalars.empty())
    folder.control.at("solver").fail(
        "this needs a scalarTransport function, or there is nothing to solve");
  if (const double passes = onlyCarries ? folder.scalars.front().passes - 1
                                        : controls.numberOr("nNonOrthogonalCorrectors", 0);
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
  if (!folder.scalars.empty() && !folder.isFrozen() && !folder.isBuoyant())
    solver.set("late_scalar_passes", folder.scalars.front().passes);
  requireUsual(controls, {{"frozenFlow", "no"}, {"flow", "yes"}, {"models", "yes"}});
  // Only a fluid that can be compressed has these.
  controls.pass({"transonic", "SIMPLErho", "simpleRho"});
  if (folder.isFrozen() && folder.isModular) controls.passAll();
  return solver.at(controls.place());
}

}  // namespace spindrift::foam

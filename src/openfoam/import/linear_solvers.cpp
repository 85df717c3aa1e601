#include <fmt/format.h>

#include "openfoam/import/sections.hpp"

namespace spindrift::foam {
namespace {

// A coupled solver has one for each component.
double tightest(const Dictionary& solver, const char* key, double otherwise) {
  const Entry* entry = solver.find(key);
  if (entry == nullptr) return otherwise;
  if (!entry->values().comes(Item::Kind::List)) return entry->number();
  const Vec3 each = entry->vector();
  return std::min({each[0], each[1], each[2]});
}

Yaml tolerancesOf(const Dictionary& solver) {
  Yaml yaml = Yaml::map({{"tolerance", tightest(solver, "tolerance", 1e-6)},
                         {"relative", tightest(solver, "relTol", 0)}});
  if (const Entry* most = solver.find("maxIter"))
    yaml.set("max_iterations", Yaml(most->integer()).at(most->place));
  if (solver.numberOr("minIter", 0) > 0) yaml.set("always_reduce", Yaml::flag(true));
  // The inner workings of OpenFOAM's solvers, which ours replace.
  solver.pass({"solver",
               "type",
               "preconditioner",
               "smoother",
               "nSweeps",
               "nPreSweeps",
               "nPostSweeps",
               "nFinestSweeps",
               "agglomerator",
               "cacheAgglomeration",
               "nCellsInCoarsestLevel",
               "mergeLevels",
               "processorAgglomerator",
               "directSolveCoarsest",
               "coarsestLevelCorr",
               "scaleCorrection",
               "interpolateCorrection",
               "preSweepsLevelMultiplier",
               "postSweepsLevelMultiplier",
               "maxPreSweeps",
               "maxPostSweeps",
               "updateInterval",
               "renumber"});
  requireUsual(solver, {{"norm", "default"}});
  return yaml.at(solver.place());
}

Yaml translateSolver(Folder& folder, const std::string& field, const std::string& theirName) {
  const Dictionary& solvers = folder.solution.at("solvers").dictionary();
  passOtherFields(solvers);
  solvers.pass({theirName, theirName + "Final"});
  const bool isPressure = field == "p";
  const bool hasFinal = isPressure ? !folder.isSteady()
                                   : folder.application == Application::Pimple &&
                                         folder.scalarNamed(field) == nullptr;
  const bool onlyFinal = hasFinal && !isPressure &&
                         (contains(folder.modelFields, field) ||
                          folder.algorithm().numberOr("nOuterCorrectors", 1) <= 1);
  const std::string finalName = theirName + "Final";
  const Dictionary& solver =
      solvers.atFirstOf(onlyFinal ? Names{finalName, theirName} : Names{theirName, finalName})
          .dictionary();

  Yaml yaml = tolerancesOf(solver);
  // Sweeps win where relaxation has made the diagonal dominant. They need more of that for more
  // than a digit or two, and cannot tell when rounding stops them.
  const bool sweeps =
      folder.isSteady() && !folder.isFrozen() &&
      (tightest(solver, "relTol", 0) >= 0.01 ||
       (steadyRelaxationOf(folder, field) <= 0.9 && tightest(solver, "tolerance", 1e-6) >= 1e-9));
  if (!isPressure) yaml.set("method", Yaml(sweeps ? "sweeps" : "bicgstab").at(solver.place()));
  if (hasFinal && !onlyFinal)
    yaml.set("final", tolerancesOf(solvers.atFirstOf({finalName, theirName}).dictionary()));
  folder.notes.push_back(
      fmt::format("{}: {} becomes {}, with tolerance {} and relTol {}{}", theirName,
                  solver.wordOr("solver", "its solver"),
                  isPressure ? "cg with multigrid"
                  : sweeps   ? "sweeps"
                             : "bicgstab",
                  tightest(solver, "tolerance", 1e-6), tightest(solver, "relTol", 0),
                  isPressure ? "; on a box, a direct solve may replace multigrid" : ""));
  return yaml;
}

}  // namespace

Yaml translateLinearSolvers(Folder& folder) {
  const bool isPotential = folder.application == Application::Potential;
  const bool solvesU = folder.application == Application::PorousSimple
                           ? folder.algorithm().numberOr("nUCorrectors", 0) <= 0
                           : folder.algorithm().flagOr("momentumPredictor", true);
  Names fields = folder.solvedFields();
  if (!folder.isFrozen()) std::swap(fields[0], fields[1]);
  if (!folder.isFrozen() && (!solvesU || isPotential)) fields.erase(fields.begin() + 1);
  Yaml linear;
  for (const std::string& field : fields) {
    linear.set(field, folder.attempt([&] {
      return translateSolver(folder, field, isPotential ? "Phi" : folder.schemesName(field));
    }));
  }
  return linear;
}

}  // namespace spindrift::foam

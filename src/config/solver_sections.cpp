#include "config/solver_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spindrift::config {
namespace {

constexpr int maxCorrectors = 100;
constexpr int maxLinearIterations = 1000000;
constexpr std::int64_t maxExactInteger = std::int64_t{1} << 53;

void readInitial(const Entry& initial, FlowSettings& flow) {
  const std::vector<Entry> U = initial.orDefault("U", "[0, 0, 0]").items(3);
  for (std::size_t i = 0; i < U.size(); ++i) {
    flow.initialU[i] = U[i].expression().value_or(Expression());
  }
  flow.initialP = initial.orDefault("p", "0").expression().value_or(Expression());
}

TimeSettings readTime(const Entry& entry) {
  const Entry time = entry.withKeys({"start", "end", "step", "max_courant", "max_step"});
  const std::optional<double> start = time.orDefault("start", "0").number();
  const std::optional<double> end = time.required("end", "10").number();
  const std::optional<double> step = time.required("step", "0.01").number(Range::Positive);
  const std::optional<double> maxCourant = time["max_courant"].number(Range::Positive);
  const std::optional<double> maxStep = time["max_step"].number(Range::Positive);

  if (start && end && *end <= *start) {
    time["end"].error(fmt::format("must be later than the start, {}, not {}", *start, *end));
  } else if (start && end && step) {
    const double longest = std::max(std::abs(*start), std::abs(*end));
    if (*step < 1e-13 * longest) {
      time["step"].error(fmt::format("{} would be lost in rounding at time {}", *step, longest),
                         {fmt::format("use at least {:.3g}", 1.01e-13 * longest)});
    }
  }
  if (maxStep && !time["max_courant"]) {
    time["max_step"].error("caps an adapting step, but the step is fixed",
                           {"add max_courant, or remove max_step"});
  } else if (maxStep && step && *maxStep < *step) {
    time["max_step"].error(
        fmt::format("must be at least the first step, {}, not {}", *step, *maxStep));
  }
  return {start.value_or(0), end.value_or(0), step.value_or(0), maxCourant, maxStep};
}

void readPressureReference(const Entry& entry, PressureReference& reference) {
  const Entry section = entry.withKeys({"cell", "point", "value"});
  if (section["cell"] && section["point"]) section.error("give cell or point, not both");
  reference.point = section["point"].point();
  if (!section["point"]) {
    reference.cell = section.orDefault("cell", "0").integer(0, maxExactInteger).value_or(0);
  }
  section.read("value", reference.value, Range::Any);
}

void readSolver(const Entry& entry, Case& loaded) {
  const Entry solver =
      entry.withKeys({"algorithm", "time", "correctors", "non_orthogonal_correctors",
                      "momentum_predictor", "pressure_reference"});
  FlowSettings& flow = loaded.flow;
  flow.algorithm = solver.orDefault("algorithm", std::string(nameOf(algorithms, flow.algorithm)))
                       .choice(algorithms, {"simple", "pimple", "dns"})
                       .value_or(flow.algorithm);
  loaded.time = readTime(solver.required("time", "{end: 10, step: 0.01}"));
  solver.read("correctors", flow.correctors, 1, maxCorrectors);
  solver.read("non_orthogonal_correctors", flow.nonOrthogonalCorrectors, 0, maxCorrectors);
  solver.read("momentum_predictor", flow.momentumPredictor);
  readPressureReference(solver["pressure_reference"], flow.pressureReference);
}

// A scheme's name, or `limited psi`, which OpenFOAM also writes `limited corrected psi`.
void readLaplacian(const Entry& entry, Schemes& schemes) {
  const std::string prefix = fmt::format("{} ", nameOf(laplacianSchemes, LaplacianScheme::Limited));
  const std::string longPrefix = prefix + "corrected ";
  const std::string text = entry.is(Node::Kind::Scalar) ? entry.text().value_or("") : "";
  if (text.rfind(prefix, 0) == 0) {
    schemes.laplacian = LaplacianScheme::Limited;
    const std::size_t skipped = (text.rfind(longPrefix, 0) == 0 ? longPrefix : prefix).size();
    entry.rewrite(std::string(skipped, ' ') + text.substr(skipped));  // keeps columns
    schemes.laplacianLimit = entry.number().value_or(schemes.laplacianLimit);
    if (schemes.laplacianLimit < 0 || schemes.laplacianLimit > 1) {
      entry.error(fmt::format("the limit must be from 0 (uncorrected) to 1 (corrected), not {}",
                              schemes.laplacianLimit));
    }
  } else {
    schemes.laplacian = entry.choice(laplacianSchemes).value_or(schemes.laplacian);
  }
  if (schemes.laplacian == LaplacianScheme::Limited) {
    entry.rewrite(prefix + fmt::to_string(schemes.laplacianLimit));
  }
}

void readSchemes(const Entry& section, Schemes& schemes) {
  section.read("time", schemes.time, timeSchemes);
  section.section("convection", {"U"}).read("U", schemes.convection, convectionSchemes);
  readLaplacian(
      section.orDefault("laplacian", std::string(nameOf(laplacianSchemes, schemes.laplacian))),
      schemes);
  section.orDefault("gradient", "gauss").oneOf({"gauss"});
  section.read("flux_correction", schemes.fluxCorrection, fluxCorrections);
}

void readTolerance(const Entry& section, Tolerance& tolerance) {
  section.read("tolerance", tolerance.absolute, Range::Fraction);
  section.read("relative", tolerance.relative, Range::Fraction);
  section.read("max_iterations", tolerance.maxIterations, 1, maxLinearIterations);
}

void checkCombination(const Entry& section, const LinearSettings& linear, bool symmetric) {
  const bool cg = linear.method == LinearMethod::Cg;
  const bool multigrid = linear.preconditioner == Preconditioning::Amg ||
                         linear.preconditioner == Preconditioning::SmoothedAmg;
  if (cg && !symmetric) {
    section["method"].error("cg needs a symmetric matrix, and convection makes this one asymmetric",
                            {"use bicgstab or smoother"});
  }
  if (linear.method == LinearMethod::GaussSeidel &&
      linear.preconditioner != Preconditioning::Auto) {
    section["preconditioner"].error("the method smoother takes no preconditioner",
                                    {"use auto, or another method"});
  } else if (multigrid && !(cg && symmetric)) {
    section["preconditioner"].error("multigrid preconditions only cg, for the pressure",
                                    {"use auto or diagonal"});
  }
  if (linear.kernels != LinearKernels::Fused && !(cg && symmetric)) {
    section["kernels"].error("only cg, for the pressure, runs on kokkos_kernels", {"use fused"});
  }
}

void readLinear(const Entry& linear, const std::string& field, LinearSettings& settings) {
  const bool pressure = field == "p";
  const Entry section = linear.section(field, {"method", "preconditioner", "kernels", "tolerance",
                                               "relative", "max_iterations", "final"});
  const std::size_t errorsBefore = linear.report().errorCount();
  section.read("method", settings.method, linearMethods);
  section.read("preconditioner", settings.preconditioner, preconditioners);
  section.read("kernels", settings.kernels, linearKernels);
  if (linear.report().errorCount() == errorsBefore) checkCombination(section, settings, pressure);

  readTolerance(section, settings.tolerance);
  settings.finalTolerance = settings.tolerance;
  if (pressure) settings.finalTolerance.relative = 0;
  // U's only solve is its final one, so a recorded `final` would mask later changes to the rest.
  if (pressure || section["final"]) {
    readTolerance(section.section("final", {"tolerance", "relative", "max_iterations"}),
                  settings.finalTolerance);
  }
}

}  // namespace

void readSolverSections(const Entry& root, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  const Entry fluid = root.required("fluid", "{nu: 1e-3}").withKeys({"nu"});
  flow.nu = fluid.required("nu", "1e-3").number(Range::Positive).value_or(0);
  readInitial(root.section("initial", {"U", "p"}), flow);
  readSolver(root.required("solver", "{algorithm: piso, time: {end: 10, step: 0.01}}"), loaded);
  readSchemes(
      root.section("schemes", {"time", "convection", "laplacian", "gradient", "flux_correction"}),
      flow.schemes);
  const Entry linear = root.section("linear", {"p", "U"});
  readLinear(linear, "p", flow.linearP);
  readLinear(linear, "U", flow.linearU);
  loaded.output.every = root.section("output", {"every"})["every"].number(Range::Positive);
}

}  // namespace spindrift::config

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/solver_sections.hpp"

namespace spindrift::config {
namespace {

constexpr int maxCorrectors = 100;
constexpr int maxIterations = 1000000000;
constexpr std::int64_t maxExactInteger = std::int64_t{1} << 53;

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

// SIMPLEC needs no relaxation of p, but without that of U its row sums would vanish.
void readSteadyRelaxation(const Entry& solver, FlowSettings& flow) {
  const Entry section = solver.section("relaxation", withModelFields({"U", "p"}, flow));
  flow.relaxationU.factor = flow.simplec ? 0.9 : 0.7;
  flow.relaxationP.factor = flow.simplec ? 1 : 0.3;
  section.read("U", flow.relaxationU.factor, Range::Factor);
  section.read("p", flow.relaxationP.factor, Range::Factor);
  if (flow.simplec && flow.relaxationU.factor == 1) {
    section["U"].error("must be less than 1 with consistent: true", {"for example 0.9"});
  }
  for (ScalarSettings& field : flow.turbulence.fields) {
    field.relaxation.factor = 0.7;
    section.read(field.name, field.relaxation.factor, Range::Factor);
  }
}

void readTransientRelaxation(const Entry& solver, FlowSettings& flow) {
  const Entry section = solver["relaxation"].withKeys(withModelFields({"U", "p", "final"}, flow));
  const Names underFinal = {"move it under solver.relaxation.final"};
  section.refuse(withModelFields({}, flow), "this is solved only in the last outer corrector",
                 underFinal);
  if (flow.outerCorrectors == 1) {
    section.refuse({"U", "p"}, "the only outer corrector is the last", underFinal);
  }
  const Entry final = section["final"].withKeys(withModelFields({"U", "p"}, flow));
  const auto read = [&](const std::string& name) {
    return Relaxation{section[name].number(Range::Factor).value_or(0),
                      final[name].number(Range::Factor).value_or(0)};
  };
  flow.relaxationU = read("U");
  flow.relaxationP = read("p");
  for (ScalarSettings& field : flow.turbulence.fields) field.relaxation = read(field.name);
}

// Its monitor is looked for with the monitors.
SettledForce readSettledForce(const Entry& entry) {
  const Entry section = entry.withKeys({"monitor", "quantity", "steps", "within"});
  SettledForce force{section.required("monitor", "body").text().value_or("")};
  const Names quantities(std::begin(forceQuantities), std::end(forceQuantities));
  if (const auto found = section.orDefault("quantity", force.quantity).oneOf(quantities)) {
    force.quantity = quantities[*found];
  }
  section.read("steps", force.steps, 2, 100000);
  section.read("within", force.within, Range::Factor);
  return force;
}

SteadyCriteria readCriteria(const Entry& solver, const FlowSettings& flow) {
  const Entry section = solver.orDefault("converged", "{residuals: 1e-5, plateau: 0.005}")
                            .withKeys({"residuals", "force", "plateau"});
  SteadyCriteria criteria;
  const Names fields = withModelFields({"U", "p"}, flow);
  if (const Entry residuals = section["residuals"]; residuals.is(Node::Kind::Map)) {
    residuals.withKeys(fields);
    for (const std::string& name : fields) {
      if (const auto limit = residuals[name].number(Range::Factor))
        criteria.residuals[name] = *limit;
    }
    if (!flow.momentumPredictor)
      residuals.refuse({"U"}, "U is not solved without the momentum predictor");
  } else if (const auto limit = residuals.number(Range::Factor)) {
    for (const std::string& name : fields) criteria.residuals[name] = *limit;
    if (!flow.momentumPredictor) criteria.residuals.erase("U");
  }
  if (section["force"]) criteria.force = readSettledForce(section["force"]);
  criteria.plateau = section["plateau"].number(Range::Factor);
  return criteria;
}

void readSteady(const Entry& solver, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  solver.refuse({"time", "correctors", "outer_correctors"}, "applies only to piso and pimple",
                {"remove it; solver.iterations limits a steady run"});
  int iterations = 5000;
  solver.read("iterations", iterations, 1, maxIterations);
  loaded.time = {0, static_cast<double>(iterations), 1, {}, {}};
  flow.correctors = 1;
  flow.simplec = true;
  solver.read("consistent", flow.simplec);
  readSteadyRelaxation(solver, flow);
  loaded.criteria = readCriteria(solver, flow);
}

void readTransient(const Entry& solver, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  solver.refuse({"iterations", "converged"}, "applies only to simple");
  loaded.time = readTime(solver.required("time", "{end: 10, step: 0.01}"));
  solver.read("correctors", flow.correctors, 1, maxCorrectors);
  if (flow.algorithm == Algorithm::Piso) {
    return solver.refuse({"outer_correctors", "consistent", "relaxation"},
                         "piso does not have this", {"remove it, or use algorithm: pimple"});
  }
  solver.read("outer_correctors", flow.outerCorrectors, 1, maxCorrectors);
  solver.read("consistent", flow.simplec);
  readTransientRelaxation(solver, flow);
}

}  // namespace

void readAlgorithm(const Entry& section, Case& loaded) {
  const Entry solver =
      section.withKeys({"algorithm", "time", "iterations", "converged", "outer_correctors",
                        "correctors", "non_orthogonal_correctors", "momentum_predictor",
                        "consistent", "relaxation", "pressure_reference"});
  FlowSettings& flow = loaded.flow;
  const auto algorithm =
      solver.orDefault("algorithm", std::string(nameOf(algorithms, flow.algorithm)))
          .choice(algorithms, {"dns"});
  // Where the name is wrong, the other keys tell which was meant.
  flow.algorithm =
      algorithm.value_or(solver["time"] || !solver ? Algorithm::Pimple : Algorithm::Simple);
  solver.read("non_orthogonal_correctors", flow.nonOrthogonalCorrectors, 0, maxCorrectors);
  solver.read("momentum_predictor", flow.momentumPredictor);
  (flow.isSteady() ? readSteady : readTransient)(solver, loaded);
  readPressureReference(solver["pressure_reference"], flow.pressureReference);
}

}  // namespace spindrift::config

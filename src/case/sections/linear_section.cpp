#include <algorithm>

#include "base/core/nested_dissection.hpp"
#include "case/sections/solver_sections.hpp"

namespace spindrift::config {
namespace {

constexpr int maxLinearIterations = 1000000;
constexpr double leastDropTolerance = 1e-3;

void readTolerance(const Entry& section, Tolerance& tolerance) {
  section.read("tolerance", tolerance.absolute, Range::Fraction);
  section.read("relative", tolerance.relative, Range::Fraction);
  section.read("max_iterations", tolerance.maxIterations, 1, maxLinearIterations);
  tolerance.alwaysReduces = section["always_reduce"].flag().value_or(tolerance.alwaysReduces);
}

bool isOneOf(Preconditioning kind, std::initializer_list<Preconditioning> kinds) {
  return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

bool isKrylov(LinearMethod method) {
  return method == LinearMethod::Cg || method == LinearMethod::BiCg ||
         method == LinearMethod::BiCgStab;
}

void checkCombination(const Entry& section, const LinearSettings& linear, bool symmetric) {
  using Kind = Preconditioning;
  const bool cg = linear.method == LinearMethod::Cg;
  const Entry preconditioner = section["preconditioner"];
  if (cg && !symmetric) {
    section["method"].error("cg needs a symmetric matrix, and convection makes this one asymmetric",
                            {"use bicgstab, sweeps or smoother"});
  }
  if (!isKrylov(linear.method) && linear.preconditioner != Kind::Auto) {
    preconditioner.error("this method takes no preconditioner", {"use auto, or another method"});
  } else if (!symmetric &&
             isOneOf(linear.preconditioner, {Kind::SmoothedAmg, Kind::Ainv, Kind::Direct})) {
    preconditioner.error("this one needs a symmetric matrix, as only the pressure has",
                         {"use auto, a smoother or amg"});
  } else if (!symmetric && linear.method == LinearMethod::BiCg &&
             linear.preconditioner == Kind::Amg) {
    preconditioner.error("bicg needs its transpose, which multigrid has only for the pressure",
                         {"use bicgstab"});
  } else if (cg && isOneOf(linear.preconditioner, {Kind::GaussSeidel, Kind::TwoStage})) {
    preconditioner.error("cg needs a symmetric preconditioner",
                         {"use symmetric_gauss_seidel or symmetric_two_stage"});
  }
  if (linear.kernels != LinearKernels::Fused && !(cg && symmetric)) {
    section["kernels"].error("only cg, for the pressure, runs on kokkos_kernels", {"use fused"});
  }
}

// The keys that tune some of the methods. A recorded case holds those that apply, at their defaults
// too. So that its method can still be changed, a key that does not apply may have its default.
class Options {
 public:
  explicit Options(const Entry& section) : section_(section) {}

  template <class Value, class... Limits>
  void read(const char* key, Value& setting, bool applies, const char* toWhat,
            const Limits&... limits) const {
    if (!applies && !section_[key]) return;
    const Value usual = setting;
    section_.read(key, setting, limits...);
    if (!applies && setting != usual)
      section_[key].error(std::string("this applies only to ") + toWhat, {"remove it"});
  }

 private:
  Entry section_;
};

void readOptions(const Entry& section, LinearSettings& linear, bool symmetric) {
  using Kind = Preconditioning;
  const Options options(section);
  const Kind kind = linear.preconditioner;
  const bool multigrid = linear.method == LinearMethod::Multigrid || kind == Kind::Amg ||
                         (kind == Kind::Auto && linear.method == LinearMethod::Cg);
  options.read("smoother", linear.smoother, multigrid || linear.method == LinearMethod::GaussSeidel,
               "multigrid, amg and the method smoother", smoothers);
  // Chebyshev's polynomial assumes real eigenvalues.
  if (multigrid && !symmetric && linear.smoother == Kind::Auto)
    linear.smoother = Kind::SymmetricGaussSeidel;

  const auto hasOrder = [](Kind each) {
    return isOneOf(each, {Kind::Chebyshev, Kind::TwoStage, Kind::SymmetricTwoStage});
  };
  options.read("order", linear.order, hasOrder(kind) || hasOrder(linear.smoother),
               "chebyshev and the two-stage sweeps", 1, highestSmootherOrder);
  const bool fused = linear.kernels == LinearKernels::Fused;
  options.read(
      "precision", linear.precision,
      fused && linear.method != LinearMethod::BlockGaussSeidel && kind != Kind::SmoothedAmg,
      "fused kernels, without sweeps or amg_mis2", precisions);
  options.read("rebuild", linear.rebuild, multigrid || kind == Kind::Ainv,
               "multigrid, amg and ainv", rebuilds);

  AinvSettings& ainv = linear.ainv;
  options.read("drop_tolerance", ainv.dropTolerance, kind == Kind::Ainv, "ainv", Range::Factor);
  options.read("tune", ainv.tuned, kind == Kind::Ainv, "ainv");
  options.read("ordering", ainv.ordering, kind == Kind::Ainv, "ainv", ainvOrderings);
  if (ainv.dropTolerance < leastDropTolerance) {
    section["drop_tolerance"].error("below 0.001 the factors would be all but dense",
                                    {"use 0.02 to 0.2"});
  }
  if (ainv.ordering == AinvOrdering::NestedDissection && !hasNestedDissection()) {
    section["ordering"].error("this build has no METIS",
                              {"install it (Debian: libmetis-dev) and build again"});
  }
}

// The solves of a transient pressure are alike. A loose one would end on its guess, whose error is
// smooth and so shows in the forces.
void readProjection(const Entry& section, LinearSettings& linear, bool pressure, bool steady) {
  const bool applies = pressure && linear.kernels == LinearKernels::Fused &&
                       linear.method != LinearMethod::BlockGaussSeidel;
  if (applies && !steady) section.orDefault("projection", "auto");
  if (!section["projection"].says("auto")) {
    return Options(section).read("projection", linear.projection, applies,
                                 "the pressure, on fused kernels and without sweeps", 0,
                                 mostProjected);
  }
  const bool isTight =
      linear.finalTolerance.relative == 0 && linear.finalTolerance.absolute <= 1e-5;
  if (applies && !steady && isTight && !linear.solvesComponentsTogether())
    linear.projection = usualProjected;
}

void readSolver(const Entry& linear, const std::string& field, bool steady,
                LinearSettings& settings) {
  const bool pressure = field == "p";
  const Entry section = linear.section(
      field, {"method", "preconditioner", "kernels", "tolerance", "relative", "max_iterations",
              "final", "smoother", "order", "precision", "projection", "rebuild", "drop_tolerance",
              "tune", "ordering", "always_reduce"});
  const std::size_t errorsBefore = linear.report().errorCount();
  // Relaxation makes a diagonal dominant, which sweeps need.
  if (steady && !pressure) settings.method = LinearMethod::BlockGaussSeidel;
  if (!section["method"].says("auto")) section.read("method", settings.method, linearMethods);
  section.read("preconditioner", settings.preconditioner, preconditioners);
  section.read("kernels", settings.kernels, linearKernels);
  if (linear.report().errorCount() == errorsBefore) checkCombination(section, settings, pressure);
  if (linear.report().errorCount() == errorsBefore) readOptions(section, settings, pressure);
  const bool isSound = linear.report().errorCount() == errorsBefore;

  if (steady) settings.tolerance = {1e-12, pressure ? 0.05 : 0.1};
  readTolerance(section, settings.tolerance);
  settings.finalTolerance = settings.tolerance;
  settings.changesSlowly = steady && pressure;
  if (steady) {
    section.refuse({"final"}, "a steady run has no final solve");
  } else if (pressure || section["final"]) {
    // The others' only solve may be their final one, so a recorded `final` would mask later changes
    // to the rest.
    if (pressure) settings.finalTolerance.relative = 0;
    readTolerance(
        section.section("final", {"tolerance", "relative", "max_iterations", "always_reduce"}),
        settings.finalTolerance);
  }
  if (isSound) readProjection(section, settings, pressure, steady);
}

}  // namespace

void readLinear(const Entry& root, FlowSettings& flow) {
  const Entry linear = root.section("linear", withScalars({"p", "U"}, flow));
  readSolver(linear, "p", flow.isSteady(), flow.linearP);
  // A buoyant flow needs all of its relaxation, as its density answers the velocity at once.
  flow.fadesRelaxation = flow.fadesRelaxation && !flow.buoyancy && !flow.frozen;
  const bool choosesMethod =
      flow.fadesRelaxation && linear.orDefault("U", "{}").orDefault("method", "auto").says("auto");
  readSolver(linear, "U", flow.isSteady(), flow.linearU);
  if (choosesMethod) {
    LinearSettings& faded = flow.linearFadedU.emplace(flow.linearU);
    faded.method = LinearMethod::BiCgStab;
    faded.preconditioner = Preconditioning::Amg;
    faded.smoother = Preconditioning::SymmetricGaussSeidel;
  } else if (!isKrylov(flow.linearU.method)) {
    flow.fadesRelaxation = false;
  }
  for (ScalarSettings& field : flow.scalars) {
    // Unless it is relaxed, sweeps would be slow.
    if (flow.isSteady()) linear.orDefault(field.name, "{}").orDefault("method", "bicgstab");
    readSolver(linear, field.name, flow.isSteady(), field.linear);
  }
  for (ScalarSettings& field : flow.turbulence.fields) {
    // Beside a resolved wall, omega is so large that the residual of all other cells looks small.
    if (flow.isAccurate() && !flow.isSteady())
      linear.orDefault(field.name, "{}").orDefault("always_reduce", "true");
    readSolver(linear, field.name, flow.isSteady(), field.linear);
  }
}

}  // namespace spindrift::config

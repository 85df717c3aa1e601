#include "config/solver_sections.hpp"

namespace spindrift::config {
namespace {

constexpr int maxLinearIterations = 1000000;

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
                            {"use bicgstab, sweeps or smoother"});
  }
  if (!cg && linear.method != LinearMethod::BiCgStab &&
      linear.preconditioner != Preconditioning::Auto) {
    section["preconditioner"].error("this method takes no preconditioner",
                                    {"use auto, or another method"});
  } else if (multigrid && !(cg && symmetric)) {
    section["preconditioner"].error("multigrid preconditions only cg, for the pressure",
                                    {"use auto or diagonal"});
  }
  if (linear.kernels != LinearKernels::Fused && !(cg && symmetric)) {
    section["kernels"].error("only cg, for the pressure, runs on kokkos_kernels", {"use fused"});
  }
}

void readSolver(const Entry& linear, const std::string& field, bool steady,
                LinearSettings& settings) {
  const bool pressure = field == "p";
  const Entry section = linear.section(field, {"method", "preconditioner", "kernels", "tolerance",
                                               "relative", "max_iterations", "final"});
  const std::size_t errorsBefore = linear.report().errorCount();
  // Relaxation makes a diagonal dominant, which sweeps need.
  if (steady && !pressure) settings.method = LinearMethod::BlockGaussSeidel;
  section.read("method", settings.method, linearMethods);
  section.read("preconditioner", settings.preconditioner, preconditioners);
  section.read("kernels", settings.kernels, linearKernels);
  if (linear.report().errorCount() == errorsBefore) checkCombination(section, settings, pressure);

  if (steady) settings.tolerance = {1e-12, pressure ? 0.05 : 0.1};
  readTolerance(section, settings.tolerance);
  settings.finalTolerance = settings.tolerance;
  if (steady) return section.refuse({"final"}, "a steady run has no final solve");
  if (pressure) settings.finalTolerance.relative = 0;
  // The others' only solve may be their final one, so a recorded `final` would mask later changes
  // to the rest.
  if (pressure || section["final"]) {
    readTolerance(section.section("final", {"tolerance", "relative", "max_iterations"}),
                  settings.finalTolerance);
  }
}

}  // namespace

void readLinear(const Entry& root, FlowSettings& flow) {
  const Entry linear = root.section("linear", withModelFields({"p", "U"}, flow));
  readSolver(linear, "p", flow.isSteady(), flow.linearP);
  readSolver(linear, "U", flow.isSteady(), flow.linearU);
  for (ScalarSettings& field : flow.turbulence.fields) {
    readSolver(linear, field.name, flow.isSteady(), field.linear);
  }
}

}  // namespace spindrift::config

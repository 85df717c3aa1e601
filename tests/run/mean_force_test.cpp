#include "solvers/convergence/mean_force.hpp"

#include <cmath>
#include <functional>

#include "support/catch.hpp"

namespace spindrift {
namespace {

using Series = std::function<double(double)>;

// The iteration at which the force has settled, or 0.
int firstSettled(MeanForce& watch, const Series& drag, const Series& lift) {
  for (int step = 1; step <= 5000; ++step) {
    const double x = drag(step);
    if (watch.judge(step, {{"body", {{"Cd", x}, {"Fx", x}, {"Fy", lift(step)}, {"Fz", 0}}}}))
      return step;
  }
  return 0;
}

double none(double /*step*/) { return 0; }
double wake(double step) { return 2 + 0.01 * std::sin(0.17 * step); }

int firstSettled(const Series& drag, const Series& lift = none) {
  MeanForce watch;
  return firstSettled(watch, drag, lift);
}

TEST_CASE("A drag that wanders about its mean has settled, and gives that mean") {
  MeanForce watch;
  CHECK(firstSettled(watch, wake, none) == 200);
  Summary summary;
  watch.addMeans(summary);
  CHECK(std::abs(summary.means.at("body").at("Cd") - 2) < 1e-3);
  CHECK(std::abs(summary.scatter.at("body").at("Cd") - 0.01 / std::sqrt(2.0)) < 5e-4);
  CHECK_FALSE(watch.repeatsItself());
  for (const auto& [shift, repeats] : {std::pair(0.01, true), std::pair(0.05, false)}) {
    watch.forget();
    firstSettled(
        watch, [by = shift](double step) { return wake(step) + by; }, none);
    CHECK(watch.repeatsItself() == repeats);
  }
}

TEST_CASE("A force that drifts, dies away, grows or swings widely has not settled") {
  CHECK(firstSettled([](double step) { return 2 + 1e-6 * step; }) == 0);
  CHECK(firstSettled([](double step) { return wake(step) + 1e-3 * step; }) == 0);
  CHECK(firstSettled([](double step) { return 2 + (wake(step) - 2) * std::exp(-step / 40); }) == 0);
  CHECK(firstSettled([](double step) { return 2 + (wake(step) - 2) * std::exp(step / 40 - 5); }) ==
        0);
  CHECK(firstSettled([](double step) { return 2 + 0.1 * std::sin(0.17 * step); }) == 0);
  CHECK(firstSettled(wake, [](double step) { return 5 + 0.01 * step; }) == 0);
  CHECK(firstSettled([](double step) { return wake(step) + std::exp(-step / 200); }) > 1000);
}

}  // namespace
}  // namespace spindrift

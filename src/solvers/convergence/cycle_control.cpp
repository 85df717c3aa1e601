#include "solvers/convergence/cycle_control.hpp"

#include <algorithm>

namespace spindrift {
namespace {

constexpr double longestInterval = 16;
const std::string prefix = "multigrid_";

}  // namespace

CycleControl::CycleControl(const std::map<std::string, double>& numbers) {
  const auto restore = [&](const char* name, double& value, double most) {
    const auto found = numbers.find(prefix + name);
    if (found != numbers.end() && found->second >= 0) value = std::min(found->second, most);
  };
  restore("weakenings", weakenings_, 2);
  restore("interval", interval_, longestInterval);
  restore("rested", rested_, longestInterval);
}

// A restart may have changed the case, so the sizes are not kept.
void CycleControl::save(std::map<std::string, double>& numbers) const {
  numbers[prefix + "weakenings"] = weakenings_;
  numbers[prefix + "interval"] = interval_;
  numbers[prefix + "rested"] = rested_;
}

bool CycleControl::isDue() {
  const bool due = isOn() && rested_ >= interval_;
  rested_ = due ? 1 : rested_ + 1;
  return due;
}

// While a flow is still on its way, the changes may not fall for long, but they keep their heading.
// So do small ones that the fine iterations undo each time, and those have stalled.
CycleControl::Finding CycleControl::judge(const CoarseChange& change) {
  constexpr double gain = 0.7, patience = 10, steadyHeading = 0.7, rounding = 1e-11;
  if (!(change.size <= std::max(10 * mark_, 0.05))) return Finding::Bad;
  if (change.size < gain * mark_) {
    mark_ = change.size;
    waited_ = 0;
  } else {
    const bool isLarge = change.size > 0.01;
    const bool isOnItsWay = change.alignment > steadyHeading && (isLarge || change.drift < 0.5);
    const double cycles = isLarge ? 1 : std::min(interval_ / shortestInterval(), 2.0);
    waited_ += isOnItsWay ? 0.4 : cycles;
  }
  pace(change.drift);
  if (waited_ * (1 + weakenings_) >= patience) weaken();
  if (change.size < rounding) stop();
  if (change.size > 0.1 * milestone_) return Finding::Fair;
  milestone_ = change.size;
  return Finding::Milestone;
}

// A correction costs between two and three iterations.
void CycleControl::pace(double drift) {
  if (drift == 0) return;
  const double worth = interval_ / drift;  // In iterations.
  if (worth < 3.5) interval_ = std::min(2 * interval_, longestInterval);
  if (worth > 7) interval_ = std::max(interval_ / 2, shortestInterval());
}

void CycleControl::weaken() {
  weakenings_ = std::min(weakenings_ + 1, 2.0);
  interval_ = std::max(interval_, shortestInterval());
  rested_ = 1;
  waited_ = 0;
  mark_ = 1;
}

}  // namespace spindrift

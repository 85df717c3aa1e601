#include "solvers/convergence/mean_force.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spindrift {
namespace {

// At most the last half of the run is judged, in so many stretches.
constexpr int stretches = 9;
constexpr std::ptrdiff_t shortestStretch = 11;
constexpr double mostDrift = 0.005, mostScatter = 0.02;

}  // namespace

void MeanForce::Series::add(double value) {
  values.add(value);
  squares.add(value * value);
}

double MeanForce::Series::scatter(std::ptrdiff_t length) const {
  const double mean = values.mean(length);
  return std::sqrt(std::max(squares.mean(length) - mean * mean, 0.0));
}

// Each third has about the mean of the whole.
bool MeanForce::staysPut(const Series& series) const {
  const double mean = series.values.mean(stretches * stretch_);
  for (int third = 0; third < 3; ++third) {
    const double gap = series.values.mean(stretches / 3 * stretch_, third) - mean;
    if (!(std::abs(gap) < mostDrift * std::abs(mean))) return false;
  }
  return series.scatter(stretches * stretch_) < mostScatter * std::abs(mean);
}

// It goes to and fro, and of late by neither half nor twice as much as before.
bool MeanForce::wanders(const Series& series) const {
  const auto mean = [&](int place) { return series.values.mean(stretch_, place); };
  double later = 0, earlier = 0;
  for (int i = 0; i + 1 < stretches; ++i)
    (i < stretches / 2 ? later : earlier) += std::abs(mean(i) - mean(i + 1));
  return later > 0.5 * earlier && later < 2 * earlier &&
         later + earlier > 3 * std::abs(mean(0) - mean(stretches - 1));
}

bool MeanForce::judge(std::int64_t iteration, const ByMonitor& forces) {
  for (const auto& [name, quantities] : forces) {
    Monitor& monitor = monitors_[name];
    for (const auto& [quantity, value] : quantities) monitor.quantities[quantity].add(value);
    monitor.size.add(std::hypot(quantities.at("Fx"), quantities.at("Fy"), quantities.at("Fz")));
  }
  if (monitors_.empty()) return false;
  const BinnedSeries<double>& any = monitors_.begin()->second.size.values;
  const std::ptrdiff_t width = any.width();
  stretch_ = std::min<std::ptrdiff_t>(any.count(), iteration / 2) / stretches / width * width;
  if (stretch_ < shortestStretch || any.count() % (10 * width) != 0) return false;
  return std::all_of(monitors_.begin(), monitors_.end(), [&](const auto& named) {
    const Series& drag = named.second.quantities.at("Cd");
    return staysPut(drag) && staysPut(named.second.size) && wanders(drag);
  });
}

bool MeanForce::repeatsItself() {
  bool repeats = true;
  for (const auto& [name, monitor] : monitors_) {
    const double drag = monitor.quantities.at("Cd").values.mean(stretches * stretch_);
    const double last = std::exchange(lastDrags_[name], drag);
    repeats = repeats && std::abs(drag - last) < 2 * mostDrift * std::abs(drag);
  }
  return repeats;
}

void MeanForce::addMeans(Summary& summary) const {
  for (const auto& [name, monitor] : monitors_) {
    for (const auto& [quantity, series] : monitor.quantities) {
      summary.means[name][quantity] = series.values.mean(stretches * stretch_);
      summary.scatter[name][quantity] = series.scatter(stretches * stretch_);
    }
  }
}

}  // namespace spindrift

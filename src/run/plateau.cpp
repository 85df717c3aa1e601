#include "run/plateau.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spindrift {
namespace {

// The last half of the run is judged, in three windows, so that a longer run must show more.
constexpr int windows = 3;
constexpr std::ptrdiff_t shortestWindow = 50;
constexpr double highestLevel = 1e-2;
constexpr double leastFall = 1.2;  // Of a residual that is still gaining, over the windows.
constexpr double leastRisingShare = 0.2;
constexpr double mostSwing = 0.05;  // The force's standard deviation, over its size.

// Window 0 is the newest.
template <class T>
T meanOf(const std::vector<T>& series, std::ptrdiff_t length, int window) {
  const auto end = series.end() - window * length;
  return std::accumulate(end - length, end, T{}) / static_cast<double>(length);
}

bool isLevel(const std::vector<double>& logs, std::ptrdiff_t length) {
  double rises = 0;
  for (auto at = logs.end() - length; at != logs.end(); ++at) rises += *at > *(at - 1) ? 1 : 0;
  const double now = meanOf(logs, length, 0);
  return now < std::log(highestLevel) && rises >= leastRisingShare * static_cast<double>(length) &&
         std::abs(meanOf(logs, length, windows - 1) - now) < std::log(leastFall);
}

}  // namespace

std::optional<std::string> Plateau::judge(const std::map<std::string, double>& residuals,
                                          const Vec3& force) {
  forces_.push_back(force);
  for (const auto& [field, residual] : residuals) {
    logResiduals_[field].push_back(std::log(std::max(residual, 1e-300)));
  }
  const std::ptrdiff_t length = static_cast<std::ptrdiff_t>(forces_.size()) / windows / 2;
  if (length < shortestWindow || forces_.size() % 10 != 0) return std::nullopt;

  double level = 0;
  for (const auto& [field, logs] : logResiduals_) {
    if (!isLevel(logs, length)) return std::nullopt;
    level = std::max(level, std::exp(meanOf(logs, length, 0)));
  }
  const Vec3 mean = meanOf(forces_, length, 0);
  for (int window = 1; window < windows; ++window) {
    if (!(norm(meanOf(forces_, length, window) - mean) < within_ * norm(mean))) return std::nullopt;
  }
  double squares = 0;
  for (auto at = forces_.end() - length; at != forces_.end(); ++at)
    squares += dot(*at - mean, *at - mean);
  const double swing = std::sqrt(squares / static_cast<double>(length)) / norm(mean);
  if (swing > mostSwing) return std::nullopt;
  return fmt::format(
      "the residuals have levelled off, at up to {:.1e}, and the force on the walls swings by "
      "{:.2g}% about a settled mean",
      level, 100 * swing);
}

}  // namespace spindrift

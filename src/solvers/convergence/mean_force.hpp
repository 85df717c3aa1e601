#pragma once

#include <map>
#include <string>

#include "io/results/records.hpp"
#include "solvers/convergence/binned_series.hpp"

namespace spindrift {

/// Recognises forces that wander about a settled mean, as behind a bluff body whose wake has no
/// steady state. One that drifts or dies away is never taken for such a force.
class MeanForce {
 public:
  /// Takes an iteration's forces monitors, and tells whether all have settled.
  bool judge(std::int64_t iteration, const ByMonitor& forces);

  /// Leaves the iterations so far out of every mean.
  void forget() { monitors_.clear(); }

  /// After they have settled: whether each mean drag is what it was when this was last asked.
  bool repeatsItself();

  /// Over the iterations that were last judged.
  void addMeans(Summary& summary) const;

 private:
  struct Series {
    BinnedSeries<double> values, squares;

    void add(double value);
    double scatter(std::ptrdiff_t length) const;
  };
  struct Monitor {
    std::map<std::string, Series> quantities;
    Series size;  // Of the force.
  };

  bool staysPut(const Series& series) const;
  bool wanders(const Series& series) const;

  std::map<std::string, Monitor> monitors_;
  std::map<std::string, double> lastDrags_;
  std::ptrdiff_t stretch_ = 0;  // In iterations.
};

}  // namespace spindrift

#include "monitor/time_means.hpp"

namespace spindrift {
namespace {

template <int C>
TimeMean<C> meanOf(const Grid& grid, const Field<C>& field) {
  return {field.name + "Mean", field.values,
          allocate<Block<C>>("monitor::mean", grid.sizes.values)};
}

template <int C>
void blendIn(const TimeMean<C>& average, double share) {
  const Block<C> field = average.field, mean = average.mean;
  forEachPack(
      "monitor::timeMean", static_cast<Index>(mean.extent(0)), SPINDRIFT_KERNEL(Rows at) {
        store(mean, at, load(mean, at) + share * (load(field, at) - load(mean, at)));
      });
}

}  // namespace

TimeMeans::TimeMeans(const Grid& grid, const FlowState& state, std::optional<double> from)
    : start(from.value_or(HUGE_VAL)) {
  if (!from) return;
  vectors.push_back(meanOf(grid, state.U));
  scalars.push_back(meanOf(grid, state.p));
  for (const Scalar& scalar : state.turbulence.scalars)
    scalars.push_back(meanOf(grid, scalar.field));
}

void TimeMeans::add(double time, double step) {
  const double counted = std::min(step, time - start);
  if (!(counted > 0)) return;
  span += counted;
  for (const TimeMean<3>& mean : vectors) blendIn(mean, counted / span);
  for (const TimeMean<1>& mean : scalars) blendIn(mean, counted / span);
}

}  // namespace spindrift

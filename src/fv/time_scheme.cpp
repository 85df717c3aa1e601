#include "fv/time_scheme.hpp"

namespace spindrift::fv {

TimeWeights timeWeights(const Schemes& schemes, double step, double previousStep) {
  if (schemes.time == TimeScheme::Steady) return {};
  const double r = keepsEarlierLevel(schemes.time) && previousStep > 0 ? step / previousStep : 0;
  if (schemes.time == TimeScheme::CrankNicolson) {
    const double psi = r > 0 ? schemes.offCentring : 0;
    return {(1 + psi) / step, (1 + psi + psi * r) / step, psi * r / step, r, step, true};
  }
  return {(1 + 2 * r) / ((1 + r) * step), (1 + r) / step, r * r / ((1 + r) * step), r, step, false};
}

template <int C>
void openLevel(const TimeWeights& weights, bool extrapolate, const Block<C>& x,
               const Block<C>& previous, const Block<C>& past) {
  const double reach = extrapolate ? weights.reach : 0;
  forEachPack(
      "fv::openLevel", static_cast<Index>(previous.extent(0)), SPINDRIFT_KERNEL(Rows at) {
        const auto now = load(x, at), before = load(previous, at);
        const auto known = weights.current * now - weights.previous * before;
        if (past.extent(0) > 0) store(past, at, known);
        store(previous, at, weights.remembersRate ? known : now);
        if (reach != 0) store(x, at, now + reach * (now - before));
      });
}

template <int C>
void closeLevel(const TimeWeights& weights, const Block<C>& x, const Block<C>& previous) {
  if (!weights.remembersRate) return;
  forEachPack(
      "fv::closeLevel", static_cast<Index>(previous.extent(0)), SPINDRIFT_KERNEL(Rows at) {
        const auto rate = weights.next * load(x, at) - load(previous, at);
        store(previous, at, load(x, at) - weights.step * rate);
      });
}

template void openLevel<1>(const TimeWeights&, bool, const Block<1>&, const Block<1>&,
                           const Block<1>&);
template void openLevel<3>(const TimeWeights&, bool, const Block<3>&, const Block<3>&,
                           const Block<3>&);
template void closeLevel<1>(const TimeWeights&, const Block<1>&, const Block<1>&);
template void closeLevel<3>(const TimeWeights&, const Block<3>&, const Block<3>&);

}  // namespace spindrift::fv

#include "solvers/dns/flow/transport.hpp"

namespace spindrift::dns {
namespace {

using Kind = LineEnd::Kind;

// The normal velocity vanishes on every wall, and is odd about those that slip.
LineEnds endsOfFlux(LineEnds ends) {
  for (LineEnd& end : ends) {
    end = {end.kind == Kind::Even ? Kind::Odd : end.kind == Kind::Odd ? Kind::Even : end.kind};
  }
  return ends;
}

struct Flux {
  Input speed, field;

  SPINDRIFT_INLINE BundleRow operator()(Index row) const { return scaled(speed(row), field(row)); }
  SPINDRIFT_INLINE BundleRow within(Index row) const {
    return scaled(speed.within(row), field.within(row));
  }
};

template <Taps Second>
struct TransportKernel {
  Axis axis;
  int direction;
  const FieldSchemes* schemes;
  FieldList fields, rates;
  double keep;
  double* divergence;

  template <bool Turned>
  SPINDRIFT_INLINE void operator()(const Bundle<Turned>& bundle) const {
    const Index rows = schemes[0].first.rows;
    Input speed = {};  // The first field taken is the one that carries the others.
    for (int turn = 0; turn < fields.count; ++turn) {
      const int f = (direction + turn) % fields.count;
      const bool isSpeed = turn == 0;
      const FieldSchemes& of = schemes[f];
      const Upcoming<Turned> upcoming =
          bundle.upcoming(fields.first[f], rates.first[f], isSpeed ? divergence : nullptr);
      const Input field = bundle.read(fields.first[f], rows, f, isSpeed ? 0 : 1, upcoming);
      if (isSpeed) speed = field;
      auto forFirst = bundle.template start<Taps::Odd>(of.first, field, 0);
      auto forSecond = bundle.template start<Second>(of.second, field, 1);
      auto forFlux = bundle.template start<Taps::Odd>(of.ofFlux, Flux{speed, field}, 2);
      sweepForward(bundle.decouples(), upcoming, forFirst, forSecond, forFlux);
      Substitution first = bundle.join(forFirst, 3 * f), second = bundle.join(forSecond, 3 * f + 1);
      Substitution ofFlux = bundle.join(forFlux, 3 * f + 2);
      if (bundle.decouples()) continue;

      const Output<Turned> rate = bundle.write(rates.first[f], keep, f, 0);
      const Output<Turned> spread =
          bundle.write(divergence, direction == 0 ? 0 : 1, fields.count, 1);
      const double nu = of.diffusivity;
      for (Index row = rows - 1; row >= 0; --row) {
        upcoming.fetch(Pass::Backward, row);
        const double inverse = axis.inverse[row];
        const BundleRow slope = first(row),
                        convected = ofFlux(row) + scaled(speed.within(row), slope);
        rate.put(row, nu * inverse * inverse * second(row) + nu * axis.bend[row] * slope -
                          0.5 * inverse * convected);
        if (isSpeed) spread.put(row, inverse * slope);
      }
      rate.finish(rows, upcoming);
      if (isSpeed) spread.finish(rows, upcoming);
    }
  }
};

struct Completion {
  Walk cells;
  FieldList fields, rates, earlier[2];
  const double* divergence;
  MeanFlow::View means;
  Update update;
  double sources[mostFields];

  SPINDRIFT_INLINE void operator()(Lanes<lineLanes> lanes) const {
    const Walk::Place place = cells(lanes);
    const Values spread = detail::read<lineLanes>(divergence + place.at);
    for (int f = 0; f < fields.count; ++f) {
      const Values rate = rates(f, place.at) + sources[f] +
                          0.5 * (means(2 * f, place) * spread - means(2 * f + 1, place));
      putValues(rates.first[f] + place.at, rate);
      if (update.gain == 0) continue;
      Values next = fields(f, place.at) + update.gain * rate;
      for (int e = 0; e < update.earlierCount; ++e)
        next += update.earlierGains[e] * earlier[e](f, place.at);
      putValues(fields.first[f] + place.at, next);
    }
  }
};

// -f f'' is what the scheme truly dissipates, but it leaves out the work of a moving wall.
template <Taps Second>
struct GradientsKernel {
  Axis axis;
  const FieldSchemes* schemes;
  Vec<const double*, 3> fields;
  bool hasWall;
  double* sums;
  Index lines;

  template <bool Turned>
  SPINDRIFT_INLINE void operator()(const Bundle<Turned>& bundle) const {
    BundleRow squares = {}, lost = {};
    for (int f = 0; f < 3; ++f) {
      const Index rows = schemes[f].first.rows;
      const Upcoming<Turned> upcoming = bundle.upcoming(fields[f], fields[f]);
      const Input field = bundle.read(fields[f], rows, f, 0, upcoming);
      auto forFirst = bundle.template start<Taps::Odd>(schemes[f].first, field, 0);
      auto forSecond = bundle.template start<Second>(schemes[f].second, field, 1);
      sweepForward(bundle.decouples(), upcoming, forFirst, forSecond);
      Substitution first = bundle.join(forFirst, 2 * f), second = bundle.join(forSecond, 2 * f + 1);
      for (Index row = rows - 1; row >= 0 && !bundle.decouples(); --row) {
        upcoming.fetch(Pass::Backward, row);
        const double metric = axis.inverse[row] * axis.inverse[row], share = axis.share[row];
        const BundleRow slope = first(row);
        squares += share * metric * scaled(slope, slope);
        lost -= share * scaled(field.within(row), metric * second(row) + axis.bend[row] * slope);
      }
    }
    putRow(sums + bundle.firstLine(), squares);
    putRow(sums + lines + bundle.firstLine(), hasWall ? squares : lost);
  }
};

// Spectral viscosity widens the second derivative.
template <template <Taps> class Kernel, class... Members>
void runWithTaps(Sweeper& sweeper, const Sweep& sweep, const SchemeView& second,
                 const Members&... members) {
  if (second.wide) return sweeper.run(sweep, Kernel<Taps::WideEven>{members...});
  sweeper.run(sweep, Kernel<Taps::Even>{members...});
}

void sumOverLines(const Domain& domain, int axis, const SweepPlan& plan, const double* sums,
                  const Totals<6>& totals) {
  const double *ofLane = domain.axes[axis == 0 ? 1 : 0].share,
               *ofStack = domain.axes[axis == 2 ? 1 : 2].share;
  const Index width = plan.across * bundleLines, lines = plan.lines();
  totals.reduceOnRank<2, 0, 1>(
      "dns::sumOverLines", 2 * axis, lines, SPINDRIFT_KERNEL(Lanes<1> line, Vec<double, 2> & out) {
        const double share = ofLane[line.first % width] * ofStack[line.first / width];
        for (int k = 0; k < 2; ++k) out[k] = share > 0 ? share * sums[k * lines + line.first] : 0;
      });
}

}  // namespace

Transport::Transport(Sweeper& sweeper, const DnsSettings& settings, Work& work)
    : sweeper_(sweeper),
      settings_(settings),
      work_(work),
      meanFlow_(sweeper.domain(), static_cast<int>(settings.fields.size())),
      totals_("dns::gradients", sweeper.domain().mesh.ranks) {
  using compact::Operation;
  const compact::Stencil first = compact::stencilOf(Operation::First);
  work.reserve(sweeper.domain().nodes.size());
  Index lines = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const compact::Stencil second =
        compact::stencilOf(Operation::Second, settings.spectralViscosity[axis]);
    const auto add = [&](const compact::Stencil& stencil, const LineEnds& ends) {
      return schemes_.emplace_back(sweeper.domain(), axis, stencil, ends).view();
    };
    for (const CarriedField& field : settings.fields) {
      const LineEnds& ends = field.ends[axis];
      onHost_[axis].push_back(
          {add(first, ends), add(first, endsOfFlux(ends)), add(second, ends), field.diffusivity});
    }
    onDevice_[axis] = toDevice("dns::schemes", onHost_[axis]);
    lines = std::max(lines, sweeper.layOut(axis, false).lines());
  }
  lineSums_ = allocate<Array<double>>("dns::lineSums", 2 * lines);
}

void Transport::apply(const Fields& fields, double keep, const Fields& rates,
                      const Update& update) {
  const Domain& domain = sweeper_.domain();
  const int count = static_cast<int>(fields.size());
  const FieldList values(fields), changes(rates);
  for (int axis = 0; axis < 3; ++axis) {
    const double kept = axis == 0 ? keep : 1;
    Sweep sweep{std::array{"dns::transportX", "dns::transportY", "dns::transportZ"}[axis], axis,
                false, count};
    std::copy_n(values.first, count, sweep.inputs);
    sweep.inputRows = domain.cells.count[axis];
    for (int f = 0; f < count; ++f) sweep.outputs[f] = {changes.first[f], kept, sweep.inputRows};
    sweep.outputs[count] = {work_[0], axis == 0 ? 0.0 : 1.0, sweep.inputRows};
    sweep.outputCount = count + 1;
    sweep.solves = 3 * count;
    sweep.transfers = count * (kept != 0 ? 3 : 2) + (axis == 0 ? 1 : 2);
    runWithTaps<TransportKernel>(sweeper_, sweep, onHost_[axis][0].second, domain.axes[axis], axis,
                                 onDevice_[axis].data(), values, changes, kept, work_[0]);
  }

  const auto earlier = [&](int age) {
    return age < update.earlierCount ? FieldList(update.earlierRates[age]) : changes;
  };
  Completion completion{{domain.cells}, values,
                        changes,        {earlier(0), earlier(1)},
                        work_[0],       meanFlow_.measure(fields, work_[0]),
                        update,         {}};
  for (int f = 0; f < count; ++f) completion.sources[f] = settings_.fields[f].gain;
  forEachPack<lineLanes>("dns::completeRates", completion.cells.size(), completion);
}

std::array<double, 2> Transport::measureGradients(const Fields& fields) {
  const Domain& domain = sweeper_.domain();
  const double *const u = fields[0].data(), *const v = fields[1].data(),
                      *const w = fields[2].data();
  for (int axis = 0; axis < 3; ++axis) {
    const SweepPlan plan = sweeper_.layOut(axis, false);
    const LineEnds& ends = settings_.fields[axis].ends[axis];
    const bool hasWall = ends[0].kind == Kind::Fixed || ends[1].kind == Kind::Fixed;
    const Sweep sweep{"dns::gradients", axis, false, 3, {u, v, w}, domain.cells.count[axis], 6, 3};
    runWithTaps<GradientsKernel>(sweeper_, sweep, onHost_[axis][0].second, domain.axes[axis],
                                 onDevice_[axis].data(), Vec<const double*, 3>{u, v, w}, hasWall,
                                 lineSums_.data(), plan.lines());
    sumOverLines(domain, axis, plan, lineSums_.data(), totals_);
  }
  const auto sums = totals_.combine<6>(0);
  return {sums[0] + sums[2] + sums[4], sums[1] + sums[3] + sums[5]};
}

}  // namespace spindrift::dns

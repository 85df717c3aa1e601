#include "dns/transport.hpp"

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

  SPINDRIFT_INLINE Values operator()(Index row) const { return speed(row) * field(row); }
  SPINDRIFT_INLINE Values ahead(Index row) const { return speed.ahead(row) * field.ahead(row); }
};

template <bool Turned>
SPINDRIFT_INLINE Substitution solveSecond(const Bundle<Turned>& bundle, const SchemeView& scheme,
                                          const Input& field, int number) {
  if (scheme.wide) return bundle.template solve<Taps::WideEven>(scheme, field, number, 1);
  return bundle.template solve<Taps::Even>(scheme, field, number, 1);
}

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
    const Input speed = bundle.read(fields.first[direction], rows, direction, 0);
    for (int f = 0; f < fields.count; ++f) {
      const bool isSpeed = f == direction;
      const Input field = isSpeed ? speed : bundle.read(fields.first[f], rows, f, 1);
      const FieldSchemes& of = schemes[f];
      Substitution first = bundle.template solve<Taps::Odd>(of.first, Leading{field}, 3 * f, 0);
      Substitution second = solveSecond(bundle, of.second, field, 3 * f + 1);
      Substitution ofFlux =
          bundle.template solve<Taps::Odd>(of.ofFlux, Flux{speed, field}, 3 * f + 2, 2);
      if (bundle.decouples()) continue;

      const Output<Turned> rate = bundle.write(rates.first[f], keep, 0);
      const Output<Turned> spread = bundle.write(divergence, direction == 0 ? 0 : 1, 1);
      const double nu = of.diffusivity;
      for (Index row = rows - 1; row >= 0; --row) {
        const double inverse = axis.inverse[row];
        const Values slope = first(row), convected = ofFlux(row) + speed.within(row) * slope;
        rate.put(row, nu * inverse * inverse * second(row) + nu * axis.bend[row] * slope -
                          0.5 * inverse * convected);
        if (isSpeed) spread.put(row, inverse * slope);
      }
      rate.finish(rows);
      if (isSpeed) spread.finish(rows);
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
struct GradientsKernel {
  Axis axis;
  const FieldSchemes* schemes;
  const double* fields[3];
  bool hasWall;
  double* sums;
  Index lines;

  template <bool Turned>
  SPINDRIFT_INLINE void operator()(const Bundle<Turned>& bundle) const {
    Values squares = {}, lost = {};
    for (int f = 0; f < 3; ++f) {
      const Index rows = schemes[f].first.rows;
      const Input field = bundle.read(fields[f], rows, f, 0);
      Substitution first =
          bundle.template solve<Taps::Odd>(schemes[f].first, Leading{field}, 2 * f, 0);
      Substitution second = solveSecond(bundle, schemes[f].second, field, 2 * f + 1);
      for (Index row = rows - 1; row >= 0 && !bundle.decouples(); --row) {
        const double metric = axis.inverse[row] * axis.inverse[row], share = axis.share[row];
        const Values slope = first(row);
        squares += share * metric * slope * slope;
        lost -= share * field.within(row) * (metric * second(row) + axis.bend[row] * slope);
      }
    }
    putValues(sums + bundle.firstLine(), squares);
    putValues(sums + lines + bundle.firstLine(), hasWall ? squares : lost);
  }
};

void sumOverLines(const Domain& domain, int axis, const SweepPlan& plan, const double* sums,
                  const Totals<6>& totals) {
  const double *ofLane = domain.axes[axis == 0 ? 1 : 0].share,
               *ofStack = domain.axes[axis == 2 ? 1 : 2].share;
  const Index width = plan.across * lineLanes, lines = plan.lines();
  totals.reduceOnRank<2, 0, 1>(
      "dns::sumOverLines", 2 * axis, lines, SPINDRIFT_KERNEL(Lanes<1> line, Vec<double, 2> & out) {
        const double share = ofLane[line.first % width] * ofStack[line.first / width];
        for (int k = 0; k < 2; ++k) out[k] = share > 0 ? share * sums[k * lines + line.first] : 0;
      });
}

}  // namespace

Transport::Transport(Sweeper& sweeper, const DirectSettings& settings, Work& work)
    : sweeper_(sweeper),
      settings_(settings),
      work_(work),
      meanFlow_(sweeper.domain(), static_cast<int>(settings.fields.size())),
      totals_("dns::gradients", sweeper.domain().mesh.ranks) {
  using compact::Operation;
  const compact::Stencil first = compact::stencilOf(Operation::First);
  const compact::Stencil second = compact::stencilOf(Operation::Second, settings.spectralViscosity);
  work.reserve(sweeper.domain().nodes.size());
  Index lines = 0;
  for (int axis = 0; axis < 3; ++axis) {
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
    const TransportKernel kernel{
        domain.axes[axis],    axis,    onDevice_[axis].data(), values, changes,
        axis == 0 ? keep : 1, work_[0]};
    Sweep sweep{std::array{"dns::transportX", "dns::transportY", "dns::transportZ"}[axis], axis,
                false, count};
    std::copy_n(values.first, count, sweep.inputs);
    sweep.inputRows = domain.cells.count[axis];
    sweep.solves = 3 * count;
    sweep.transfers = count * (kernel.keep != 0 ? 3 : 2) + (axis == 0 ? 1 : 2);
    sweeper_.run(sweep, kernel);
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
    sweeper_.run({"dns::gradients", axis, false, 3, {u, v, w}, domain.cells.count[axis], 6, 3},
                 GradientsKernel{domain.axes[axis],
                                 onDevice_[axis].data(),
                                 {u, v, w},
                                 hasWall,
                                 lineSums_.data(),
                                 plan.lines()});
    sumOverLines(domain, axis, plan, lineSums_.data(), totals_);
  }
  const auto sums = totals_.combine<6>(0);
  return {sums[0] + sums[2] + sums[4], sums[1] + sums[3] + sums[5]};
}

}  // namespace spindrift::dns

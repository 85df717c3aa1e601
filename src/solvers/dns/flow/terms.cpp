#include "solvers/dns/flow/terms.hpp"

namespace spindrift::dns {
namespace {

struct Weighted {
  Input input;
  const double* weights;

  SPINDRIFT_INLINE BundleRow operator()(Index row) const { return weights[row] * input(row); }
  SPINDRIFT_INLINE BundleRow within(Index row) const { return weights[row] * input.within(row); }
};

struct TermsKernel {
  Axis axis;
  int count;
  Term terms[3];

  template <bool Turned, class Source>
  SPINDRIFT_INLINE Substitution solve(const Bundle<Turned>& bundle, int t, const Source& source,
                                      const Upcoming<Turned>& upcoming) const {
    auto forward = bundle.template start<Taps::Any>(terms[t].scheme, source, 0);
    sweepForward(bundle.decouples(), upcoming, forward);
    return bundle.join(forward, t);
  }

  template <bool Turned>
  SPINDRIFT_INLINE void operator()(const Bundle<Turned>& bundle) const {
    for (int t = 0; t < count; ++t) {
      const Term& term = terms[t];
      const Upcoming<Turned> upcoming = bundle.upcoming(term.from, term.to);
      const Input input = bundle.read(term.from, term.scheme.inputs, t, 0, upcoming);
      Substitution solution = term.metric == Metric::TimesInput
                                  ? solve(bundle, t, Weighted{input, axis.spacing}, upcoming)
                                  : solve(bundle, t, input, upcoming);
      if (bundle.decouples()) continue;

      const Output<Turned> output = bundle.write(term.to, term.keep, t, 0);
      const double factor = term.factor;
      const BundleRow shift =
          uniformRow(term.shift != nullptr ? term.shiftFactor * *term.shift : 0);
      const double* const inverse = term.metric == Metric::OverOutput ? axis.inverse : nullptr;
      for (Index row = term.scheme.rows - 1; row >= 0; --row) {
        upcoming.fetch(Pass::Backward, row);
        output.put(row,
                   (inverse != nullptr ? factor * inverse[row] : factor) * solution(row) + shift);
      }
      output.finish(term.scheme.rows, upcoming);
    }
  }
};

// A periodic line's cells are all alike.
Term simplified(Term term, const compact::GridLine& line) {
  if (!line.periodic || term.metric == Metric::None) return term;
  term.factor *= term.metric == Metric::TimesInput ? line.spacing[0] : 1 / line.spacing[0];
  term.metric = Metric::None;
  return term;
}

}  // namespace

void applyTerms(Sweeper& sweeper, const char* label, int axis, bool staggered,
                std::initializer_list<Term> terms) {
  TermsKernel kernel{sweeper.domain().axes[axis], 0, {}};
  Sweep sweep{label, axis, staggered};
  for (const Term& term : terms) {
    bool isRead = false, isWritten = false;
    for (int t = 0; t < kernel.count; ++t) {
      isRead = isRead || kernel.terms[t].from == term.from;
      isWritten = isWritten || kernel.terms[t].to == term.to;
    }
    sweep.transfers += (isRead ? 0 : 1) + (isWritten ? 0 : term.keep != 0 ? 2 : 1);
    sweep.inputs[kernel.count] = term.from;
    sweep.inputRows = term.scheme.inputs;
    sweep.outputs[sweep.outputCount++] = {term.to, term.keep, term.scheme.rows};
    kernel.terms[kernel.count++] = simplified(term, sweeper.domain().lines[axis]);
  }
  sweep.inputCount = sweep.solves = kernel.count;
  sweeper.run(sweep, kernel);
}

}  // namespace spindrift::dns

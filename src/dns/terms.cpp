#include "dns/terms.hpp"

namespace spindrift::dns {
namespace {

struct Weighted {
  Leading input;
  const double* weights;  // Or null.

  SPINDRIFT_INLINE Values operator()(Index row) const {
    return weights != nullptr ? weights[row] * input(row) : input(row);
  }
  SPINDRIFT_INLINE Values ahead(Index row) const {
    return weights != nullptr ? weights[row] * input.ahead(row) : input.ahead(row);
  }
};

struct TermsKernel {
  Axis axis;
  int count;
  Term terms[3];

  template <bool Turned>
  SPINDRIFT_INLINE void operator()(const Bundle<Turned>& bundle) const {
    for (int t = 0; t < count; ++t) {
      const Term& term = terms[t];
      const Weighted source{{bundle.read(term.from, term.scheme.inputs, t, 0)},
                            term.metric == Metric::TimesInput ? axis.spacing : nullptr};
      Substitution solution = bundle.template solve<Taps::Any>(term.scheme, source, t, 0);
      if (bundle.decouples()) continue;

      const Output<Turned> output = bundle.write(term.to, term.keep, 0);
      const double factor = term.factor;
      const double shift = term.shift != nullptr ? term.shiftFactor * *term.shift : 0;
      const double* const inverse = term.metric == Metric::OverOutput ? axis.inverse : nullptr;
      for (Index row = term.scheme.rows - 1; row >= 0; --row) {
        output.put(row,
                   (inverse != nullptr ? factor * inverse[row] : factor) * solution(row) + shift);
      }
      output.finish(term.scheme.rows);
    }
  }
};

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
    kernel.terms[kernel.count++] = term;
  }
  sweep.inputCount = sweep.solves = kernel.count;
  sweeper.run(sweep, kernel);
}

}  // namespace spindrift::dns

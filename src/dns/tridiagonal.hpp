#pragma once

// The two sweeps of compact/elimination.hpp, on a register of lines. The right side is built on
// the way, from a window that slides over the input, so each value is read once.

#include "dns/line_scheme.hpp"

namespace spindrift::dns {

/// A register for each row.
struct Track {
  double* first;
  Index stride;

  SPINDRIFT_INLINE Values operator()(Index row) const { return valuesAt(first + row * stride); }
  SPINDRIFT_INLINE void put(Index row, const Values& values) const {
    putValues(first + row * stride, values);
  }
};

/// What is known of the taps. Symmetry halves the products.
enum class Taps { Any, Odd, Even, WideEven };

/// A line's outer values, were those beyond them zero.
struct Ends {
  Values first = {}, last = {};
};

template <Taps Kind, int Half>
SPINDRIFT_INLINE Values applyTaps(const double* taps, const Values* f) {
  Values sum = Kind == Taps::Odd ? Values{} : taps[Half] * f[Half];
  for (int k = 1; k <= Half; ++k) {
    const Values before = f[Half - k], after = f[Half + k];
    if (Kind == Taps::Any) {
      sum += taps[Half - k] * before + taps[Half + k] * after;
    } else if (Kind == Taps::Odd && k == 1) {
      sum = taps[Half + k] * (after - before);
    } else {
      sum += taps[Half + k] * (Kind == Taps::Odd ? after - before : after + before);
    }
  }
  return sum;
}

template <class Source>
SPINDRIFT_INLINE Values applyClosure(const SchemeView& scheme, const Source& source, Index row) {
  const bool low = row < scheme.head;
  const compact::Closure& closure =
      scheme.closures[low ? row : row - scheme.rows + scheme.tail + scheme.head];
  const Index count = smaller(scheme.inputs, Index{compact::closureWidth});
  const Index first = low ? 0 : scheme.inputs - count;
  Values sum = Values{} + closure.constant;
  for (Index k = 0; k < count; ++k) sum += closure.weights[k] * source(first + k);
  return sum;
}

/// Eliminates some rows into `g`, as if those before them held zeros.
template <Taps Kind, class Source>
SPINDRIFT_INLINE Ends sweepForward(const SchemeView& scheme, const Source& source, const Track& g,
                                   Index begin, Index end) {
  constexpr int half = Kind == Taps::WideEven ? compact::reach : 2;
  const compact::ForwardRow* const rows = scheme.forward;
  double taps[2 * half + 1];
  for (int k = 0; k <= 2 * half; ++k) taps[k] = scheme.taps[compact::reach - half + k];

  Values carry = {}, first = {};
  for (Index row = begin; row < end;) {
    if (row < scheme.head || row >= scheme.rows - scheme.tail) {
      carry = applyClosure(scheme, source, row) - rows[row].lower * carry;
      first += rows[row].toFirst * carry;
      g.put(row++, carry);
      continue;
    }
    Values window[2 * half + 1] = {};
    for (int k = 0; k < 2 * half; ++k) window[k + 1] = source(row - half + k);
    for (const Index stop = smaller(end, scheme.rows - scheme.tail); row < stop; ++row) {
      for (int k = 0; k < 2 * half; ++k) window[k] = window[k + 1];
      window[2 * half] = source.ahead(row + half);
      carry = applyTaps<Kind, half>(taps, window) - rows[row].lower * carry;
      first += rows[row].toFirst * carry;
      g.put(row, carry);
    }
  }
  return {first, scheme.backward[end - 1].scale * carry};
}

/// The backward sweep, which hands out one row after another, from the last.
struct Substitution {
  const compact::BackwardRow* rows;
  Track g;
  Values beforeFirst, next;

  SPINDRIFT_INLINE Values operator()(Index row) {
    const Values known = rows[row].scale * g(row) - rows[row].spike * beforeFirst;
    next = known - rows[row].upper * next;
    return next;
  }
};

}  // namespace spindrift::dns

#pragma once

// A bundle is a register of neighbouring lines, or on a GPU one line. Along y and z the fields
// already interleave them. Along x a CPU turns a bundle, within its cache, until they do.

#include <utility>

#include "dns/tridiagonal.hpp"

namespace spindrift::dns {

/// What all bundles of one launch share.
struct SweepPlan {
  Index across, bundles;  ///< Side by side, and in all.
  Index laneStride, stackStride, stride;
  double* scratch;
  Index scratchStride, trackSize;

  // The rest serves an axis that is cut. Its tables go by end, by input or solve, and then by line.
  bool isCut = false;
  bool decouples = false;  ///< In this pass, lines only find their ends.
  const double* ghosts = nullptr;
  double* ownEnds = nullptr;
  const double* otherEnds = nullptr;
  Index inputs = 0, solves = 0;

  SPINDRIFT_INLINE Index lines() const { return bundles * lineLanes; }
  SPINDRIFT_INLINE Index start(Index bundle) const {
    return bundle % across * lineLanes * laneStride + bundle / across * stackStride;
  }
};

/// Sweeps wait for no memory if each row asks for its share of the next bundle.
struct Upcoming {
  const double* first;
  Index stride;

  SPINDRIFT_INLINE void fetch(Index row) const {
    if (lineLanes > 1) prefetch(first + row * stride, 0);
  }
};

/// A field's values on a bundle, and `reach` of them past each end that is no wall.
struct Input {
  const double *own, *before, *after;
  Index count, stride, ghostStride;
  Upcoming upcoming;

  SPINDRIFT_INLINE Values within(Index row) const { return valuesAt(own + row * stride); }
  SPINDRIFT_INLINE Values operator()(Index row) const {
    return row < 0 ? valuesAt(before + (row + compact::reach) * ghostStride) : ahead(row);
  }
  /// Of a row that is not negative.
  SPINDRIFT_INLINE Values ahead(Index row) const {
    return row < count ? within(row) : valuesAt(after + (row - count) * ghostStride);
  }
};

namespace turning {

template <int Half, int... Lane>
SPINDRIFT_INLINE Pack<double, sizeof...(Lane)> zip(const Pack<double, sizeof...(Lane)>& a,
                                                   const Pack<double, sizeof...(Lane)>& b,
                                                   std::integer_sequence<int, Lane...>) {
  constexpr int count = sizeof...(Lane), first = Half * count / 2;
#ifdef __clang__
  return __builtin_shufflevector(a, b, (Lane % 2 * count + first + Lane / 2)...);
#else
  return __builtin_shuffle(a, b,
                           Pack<std::int64_t, count>{Lane % 2 * count + first + Lane / 2 ...});
#endif
}

/// log2 N perfect shuffles transpose N registers.
template <int N, int Round = 1>
SPINDRIFT_INLINE Vec<Pack<double, N>, N> transposed(const Vec<Pack<double, N>, N>& rows) {
  Vec<Pack<double, N>, N> zipped = rows;
  if constexpr (Round < N) {
    for (int i = 0; i < N / 2; ++i) {
      zipped[2 * i] = zip<0>(rows[i], rows[i + N / 2], std::make_integer_sequence<int, N>{});
      zipped[2 * i + 1] = zip<1>(rows[i], rows[i + N / 2], std::make_integer_sequence<int, N>{});
    }
    zipped = transposed<N, 2 * Round>(zipped);
  }
  return zipped;
}

}  // namespace turning

/// Sets a field's rows to `keep` times themselves, plus new values.
template <bool Turned>
struct Output {
  Track track;
  double* field;
  Index laneStride;
  double keep;
  Upcoming upcoming;

  SPINDRIFT_INLINE void put(Index row, Values values) const {
    upcoming.fetch(row);
    if (!Turned && keep != 0) values += keep * track(row);
    track.put(row, values);
  }

  SPINDRIFT_INLINE void finish(Index rows) const {
    for (Index first = 0; Turned && first < rows; first += lineLanes) {
      Vec<Values, lineLanes> tile;
      for (int i = 0; i < lineLanes; ++i) tile[i] = track(first + i);
      tile = turning::transposed<lineLanes>(tile);
      for (int i = 0; i < lineLanes; ++i) {
        double* const address = field + first + i * laneStride;
        putValues(address, keep != 0 ? keep * valuesAt(address) + tile[i] : tile[i]);
      }
    }
  }
};

template <bool Turned>
class Bundle {
 public:
  /// Of scratch. A kernel may hold this many solves at once, and two inputs and two outputs.
  static constexpr int solveTracks = 3, tracks = solveTracks + (Turned ? 4 : 0);

  SPINDRIFT_INLINE Bundle(const SweepPlan& plan, Index index, double* scratch)
      : plan_(plan),
        line_(index * lineLanes),
        start_(plan.start(index)),
        next_(plan.start(smaller(index + 1, plan.bundles - 1))),
        scratch_(scratch) {}

  /// If so, a kernel starts its solves and leaves it at that.
  SPINDRIFT_INLINE bool decouples() const { return plan_.decouples; }
  SPINDRIFT_INLINE Index firstLine() const { return line_; }

  /// `number` is the field's place among the launch's inputs, and `slot` is 0 or 1.
  SPINDRIFT_INLINE Input read(const double* field, Index count, int number, int slot) const {
    const Track turned = track(Turned ? solveTracks + slot : 0);
    for (Index first = 0; Turned && first < count; first += lineLanes) {
      Vec<Values, lineLanes> tile;
      for (int i = 0; i < lineLanes; ++i)
        tile[i] = valuesAt(field + start_ + first + i * plan_.laneStride);
      tile = turning::transposed<lineLanes>(tile);
      for (int i = 0; i < lineLanes; ++i) turned.put(first + i, tile[i]);
    }
    const double* const own = Turned ? turned.first : field + start_;
    const Index stride = Turned ? lineLanes : plan_.stride, lines = plan_.lines();
    if (Turned || !plan_.isCut) {
      const double* const last = own + larger(count - compact::reach, 0) * stride;
      return {own, last, own, count, stride, stride, upcoming(field)};
    }
    const double* const before = plan_.ghosts + number * compact::reach * lines + line_;
    const double* const after = before + plan_.inputs * compact::reach * lines;
    return {own, before, after, count, stride, lines, upcoming(field)};
  }

  SPINDRIFT_INLINE Output<Turned> write(double* field, double keep, int slot) const {
    return {Turned ? track(solveTracks + 2 + slot) : Track{field + start_, plan_.stride},
            field + start_, plan_.laneStride, keep, upcoming(field)};
  }

  /// Sweeps forward. `number` is the solve's place in the launch, and `slot` its track.
  template <Taps Kind, class Source>
  SPINDRIFT_INLINE Substitution solve(const SchemeView& scheme, const Source& source, int number,
                                      int slot) const {
    const Track g = track(slot);
    const bool inParts = plan_.decouples && scheme.rows > 2 * scheme.memory;
    Ends own;
    for (int part = 0; part < (inParts ? 2 : 1); ++part) {
      const Ends ends = sweepForward<Kind>(scheme, source, g, part * (scheme.rows - scheme.memory),
                                           inParts && part == 0 ? scheme.memory : scheme.rows);
      own = {part == 0 ? ends.first : own.first, ends.last};
    }
    Ends other = {own.last, own.first};
    if (!Turned && plan_.isCut) {
      const Index low = number * plan_.lines() + line_, high = low + plan_.solves * plan_.lines();
      if (plan_.decouples) {
        putValues(plan_.ownEnds + low, own.first);
        putValues(plan_.ownEnds + high, own.last);
      } else {
        // Behind a wall nothing was received.
        other = {scheme.head > 0 ? Values{} : valuesAt(plan_.otherEnds + low),
                 scheme.tail > 0 ? Values{} : valuesAt(plan_.otherEnds + high)};
      }
    }
    return {scheme.backward, g,
            scheme.joints[0].own * own.first + scheme.joints[0].other * other.first,
            scheme.joints[1].own * own.last + scheme.joints[1].other * other.last};
  }

 private:
  SPINDRIFT_INLINE Track track(int slot) const {
    return {scratch_ + slot * plan_.trackSize, runsOnHost ? lineLanes : plan_.scratchStride};
  }
  SPINDRIFT_INLINE Upcoming upcoming(const double* field) const {
    return {field + next_, Turned ? lineLanes : plan_.stride};
  }

  const SweepPlan& plan_;
  Index line_, start_, next_;
  double* scratch_;
};

/// An input that asks for the next bundle as it is read.
struct Leading {
  Input input;

  SPINDRIFT_INLINE Values operator()(Index row) const { return input(row); }
  SPINDRIFT_INLINE Values ahead(Index row) const {
    input.upcoming.fetch(row - 2);
    return input.ahead(row);
  }
};

}  // namespace spindrift::dns

#pragma once

// A bundle is some neighbouring lines, or on a GPU one line. Along y and z the fields already
// interleave them. Along x a CPU turns a bundle, within its cache, until they do. A GPU turns the
// fields into scratch before the launch, and back after it.

#include "solvers/dns/flow/tridiagonal.hpp"

namespace spindrift::dns {

/// What all bundles of one launch share.
struct SweepPlan {
  Index across, bundles;  ///< Side by side, and in all.
  Index laneStride, stackStride, stride;
  double* scratch;
  Index scratchStride, trackSize;
  Index inputs = 0;

  // The rest serves an axis that is cut. Its tables go by end, by input or solve, and then by line.
  bool isCut = false;
  bool decouples = false;  ///< In this pass, lines only find their ends.
  const double* ghosts = nullptr;
  double* ownEnds = nullptr;
  const double* otherEnds = nullptr;
  Index solves = 0;

  SPINDRIFT_INLINE Index lines() const { return bundles * bundleLines; }
  SPINDRIFT_INLINE Index start(Index bundle) const {
    return bundle % across * bundleLines * laneStride + bundle / across * stackStride;
  }
};

/// A kernel's passes over a bundle. Only a turned one has the last two.
enum class Pass { Forward, Backward, TurnIn, TurnOut };

/// The next bundle of some fields. A CPU has few requests to memory under way at a time, so each
/// pass asks for an equal share of the rows, and memory never falls idle.
template <bool Turned>
struct Upcoming {
  const double* fields[3];  ///< The last may be null.
  Index stride;

  SPINDRIFT_INLINE void fetch(Pass pass, Index row) const {
    constexpr unsigned passes = Turned ? 4 : 2;
    const unsigned turn = (row + static_cast<int>(pass)) % passes;
    if (turn == 0) prefetch(fields[0] + row * stride, 0);
    if (turn == passes / 2) prefetch(fields[1] + row * stride, 0);
    if (turn == 1 && fields[2] != nullptr) prefetch(fields[2] + row * stride, 0);
  }
  SPINDRIFT_INLINE void fetchSquare(Pass pass, Index first) const {
    for (int i = 0; i < bundleLines; ++i) fetch(pass, first + i);
  }
  SPINDRIFT_INLINE void operator()(Index row) const { fetch(Pass::Forward, row); }
};

/// A field's values on a bundle, and `reach` of them past each end that is no wall.
struct Input {
  const double *own, *before, *after;
  Index count, stride, ghostStride;

  SPINDRIFT_INLINE BundleRow within(Index row) const { return rowAt(own + row * stride); }
  SPINDRIFT_INLINE BundleRow operator()(Index row) const {
    if (row < 0) return rowAt(before + (row + compact::reach) * ghostStride);
    return rowAt(row < count ? own + row * stride : after + (row - count) * ghostStride);
  }
};

/// Sets a field's rows to `keep` times themselves, plus new values.
template <bool Turned>
struct Output {
  Track track;
  double* field;
  Index laneStride;
  double keep;

  SPINDRIFT_INLINE void put(Index row, BundleRow values) const {
    if (!Turned && keep != 0) values += keep * track(row);
    track.put(row, values);
  }

  SPINDRIFT_INLINE void finish(Index rows, const Upcoming<Turned>& upcoming) const {
    for (Index first = 0; Turned && runsOnHost && first < rows; first += bundleLines) {
      upcoming.fetchSquare(Pass::TurnOut, first);
      turnSquare(track.first + first * bundleLines, bundleLines, field + first, laneStride, keep);
    }
  }
};

template <bool Turned>
class Bundle {
 public:
  /// Of scratch. A kernel may hold this many solves at once, and two inputs and two outputs. A GPU
  /// has a track for every input and output that is turned.
  static constexpr int solveTracks = 3, tracksOfCpu = solveTracks + 4;

  SPINDRIFT_INLINE Bundle(const SweepPlan& plan, Index index, double* scratch)
      : plan_(plan),
        line_(index * bundleLines),
        start_(plan.start(index)),
        next_(plan.start(smaller(index + 1, plan.bundles - 1))),
        scratch_(scratch) {}

  /// If so, a kernel starts its solves and leaves it at that.
  SPINDRIFT_INLINE bool decouples() const { return plan_.decouples; }
  SPINDRIFT_INLINE Index firstLine() const { return line_; }

  SPINDRIFT_INLINE Upcoming<Turned> upcoming(const double* read, const double* written,
                                             const double* another = nullptr) const {
    return {{read + next_, written + next_, another != nullptr ? another + next_ : nullptr},
            Turned ? bundleLines : plan_.stride};
  }

  /// `number` is the field's place among the launch's inputs, and `slot` is 0 or 1.
  SPINDRIFT_INLINE Input read(const double* field, Index count, int number, int slot,
                              const Upcoming<Turned>& upcoming) const {
    const Track ofTurned = track(Turned ? solveTracks + (runsOnHost ? slot : number) : 0);
    double* const turned = ofTurned.first;
    for (Index first = 0; Turned && runsOnHost && first < count; first += bundleLines) {
      upcoming.fetchSquare(Pass::TurnIn, first);
      turnSquare(field + start_ + first, plan_.laneStride, turned + first * bundleLines,
                 bundleLines, 0);
    }
    const double* const own = Turned ? turned : field + start_;
    const Index stride = Turned ? ofTurned.stride : plan_.stride, lines = plan_.lines();
    if (Turned || !plan_.isCut) {
      return {own, own + larger(count - compact::reach, 0) * stride, own, count, stride, stride};
    }
    const double* const before = plan_.ghosts + number * compact::reach * lines + line_;
    return {own, before, before + plan_.inputs * compact::reach * lines, count, stride, lines};
  }

  /// Likewise, among the outputs.
  SPINDRIFT_INLINE Output<Turned> write(double* field, double keep, int number, int slot) const {
    const int ofTurned = solveTracks + (runsOnHost ? 2 + slot : plan_.inputs + number);
    return {Turned ? track(ofTurned) : Track{field + start_, plan_.stride}, field + start_,
            plan_.laneStride, keep};
  }

  /// For sweepForward. `slot` is its track.
  template <Taps Kind, class Source>
  SPINDRIFT_INLINE ForwardSweep<Kind, Source> start(const SchemeView& scheme, const Source& source,
                                                    int slot) const {
    return {scheme, source, track(slot)};
  }

  /// Joins the ends of a finished forward sweep. `number` is the solve's place in the launch.
  template <Taps Kind, class Source>
  SPINDRIFT_INLINE Substitution join(const ForwardSweep<Kind, Source>& swept, int number) const {
    const SchemeView& scheme = swept.scheme;
    const BundleRow first = swept.first(), last = swept.last();
    BundleRow before = last, after = first;
    if (!Turned && plan_.isCut) {
      const Index low = number * plan_.lines() + line_, high = low + plan_.solves * plan_.lines();
      if (plan_.decouples) {
        putRow(plan_.ownEnds + low, first);
        putRow(plan_.ownEnds + high, last);
      } else {
        // Behind a wall nothing was received.
        before = scheme.head > 0 ? BundleRow{} : rowAt(plan_.otherEnds + low);
        after = scheme.tail > 0 ? BundleRow{} : rowAt(plan_.otherEnds + high);
      }
    }
    return {scheme.backward, scheme.memory, swept.g,
            scheme.joints[0].own * first + scheme.joints[0].other * before,
            scheme.joints[1].own * last + scheme.joints[1].other * after};
  }

 private:
  SPINDRIFT_INLINE Track track(int slot) const {
    return {scratch_ + slot * plan_.trackSize, runsOnHost ? bundleLines : plan_.scratchStride};
  }

  const SweepPlan& plan_;
  Index line_, start_, next_;
  double* scratch_;
};

}  // namespace spindrift::dns

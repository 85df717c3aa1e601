#pragma once

#include <type_traits>

#include "base/expression/program.hpp"
#include "settings/common/properties.hpp"

namespace spindrift {

/// Where a variable's values are on the device, or else its only value.
struct LocalInput {
  const double* values = nullptr;
  double uniform = 0;
};

/// What an evaluation over many places found. The first are counts, and the last two an example's
/// place, or -1.
enum Finding { CellsOutside, FacesOutside, Stopping, Invalid, PlaceOfStop, PlaceOfInvalid };
using Findings = Vec<double, 6>;

/// A property with all its materials and tables, as a kernel takes it by value. It only points to
/// buffers, which a Property and its Properties own. A place is an index into a field's values.
struct PropertyView {
  const Instruction* programs;
  const Index* starts;      ///< By material.
  const Index* materialAt;  ///< Null if there is only one.
  const double* listed;
  const LocalInput* inputs;  ///< By variable.
  const double* gradU;       ///< Like `positions`, one component after another.
  const float* singleGradU;  ///< Takes its place in mixed precision.
  const double* positions;
  Index places, cells;
  double now;
  Limits limits;

  template <class Number>
  struct Inputs {
    const PropertyView& view;
    Index at;
    int seed;

    SPINDRIFT_INLINE double position(int axis) const {
      return view.positions[std::ptrdiff_t{axis} * view.places + at];
    }
    SPINDRIFT_INLINE double time() const { return view.now; }

    // The speed changes along the velocity.
    SPINDRIFT_INLINE Number variable(int number) const {
      auto result = constant<Number>(view.variable(number, at));
      if constexpr (!std::is_same_v<Number, double>) {
        const int other = seed == local::Speed ? number : number == local::Speed ? seed : -1;
        if (number == seed) {
          result.slope[0] = 1;
        } else if (other >= local::Ux && other <= local::Uz) {
          const double speed = view.variable(local::Speed, at);
          result.slope[0] = speed > 0 ? view.variable(other, at) / speed : 0;
        }
      }
      return result;
    }
  };

  struct Supposed : Inputs<double> {
    int replaced;
    double value;

    SPINDRIFT_INLINE double variable(int number) const {
      return number == replaced ? value : view.variable(number, at);
    }
  };

  SPINDRIFT_INLINE double variable(int number, Index at) const {
    if (number == local::Listed) return listed[at];
    if (number == local::Speed) {
      return norm({inputs[local::Ux].values[at], inputs[local::Uy].values[at],
                   inputs[local::Uz].values[at]});
    }
    if (number == local::ShearRate) {
      double sum = 0;  // 2 S : S
      for (int i = 0; i < 3; ++i) {
        const double shear = slope(i, (i + 1) % 3, at) + slope((i + 1) % 3, i, at);
        sum += 2 * slope(i, i, at) * slope(i, i, at) + shear * shear;
      }
      return ::sqrt(sum);
    }
    return inputs[number].values != nullptr ? inputs[number].values[at] : inputs[number].uniform;
  }

  /// The value, or as a Dual<1> also its derivative by the variable `seed`.
  template <class Number = double>
  SPINDRIFT_INLINE Number evaluate(Index at, Findings& found, int seed = -1) const {
    const Index material = materialAt != nullptr ? materialAt[at] : 0;
    const Evaluated<Number> result =
        evaluateWith<Number>(programs + starts[material], starts[material + 1] - starts[material],
                             Inputs<Number>{*this, at, seed});
    found = nothing();
    if (result.flags != 0) found[at < cells ? CellsOutside : FacesOutside] = 1;
    if ((result.flags & result.mustStop) != 0) {
      found[Stopping] = 1;
      found[PlaceOfStop] = at;
    }
    if (!limits.admit(valueOf(result.value))) {
      found[Invalid] = 1;
      found[PlaceOfInvalid] = at;
    }
    return result.value;
  }

  /// The value that it would have, if one variable had another.
  SPINDRIFT_INLINE double valueWith(Index at, int number, double value) const {
    const Index material = materialAt != nullptr ? materialAt[at] : 0;
    return evaluateWith<double>(programs + starts[material],
                                starts[material + 1] - starts[material],
                                Supposed{{*this, at, -1}, number, value})
        .value;
  }

  SPINDRIFT_INLINE static Findings nothing() { return {0, 0, 0, 0, -1, -1}; }

  SPINDRIFT_INLINE double slope(int c, int i, Index at) const {
    const std::ptrdiff_t index = std::ptrdiff_t{3 * c + i} * places + at;
    return singleGradU != nullptr ? singleGradU[index] : gradU[index];
  }
};

static_assert(std::is_trivially_copyable_v<PropertyView>);

}  // namespace spindrift

#pragma once

#include <cmath>

#include "expression/lookup.hpp"

namespace spindrift {

/// The parser refuses a formula that would hold more values than this at once.
inline constexpr int expressionStackSize = 32;

namespace detail {

SPINDRIFT_INLINE double truth(bool condition) { return condition ? 1.0 : 0.0; }

SPINDRIFT_INLINE double apply(const Instruction& instruction, const double* a, const Vec3& position,
                              double time) {
  // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that a compiled program has its operands.
  // clang-format off
  switch (instruction.operation) {
    case Operation::Constant:
    case Operation::Datum:        return instruction.constant;
    case Operation::X:            return position[0];
    case Operation::Y:            return position[1];
    case Operation::Z:            return position[2];
    case Operation::Time:         return time;
    case Operation::Negate:       return -a[0];
    case Operation::Not:          return truth(a[0] == 0);
    case Operation::Abs:          return ::fabs(a[0]);
    case Operation::Sign:         return a[0] == 0 ? 0.0 : a[0] / ::fabs(a[0]);
    case Operation::Floor:        return ::floor(a[0]);
    case Operation::Ceil:         return ::ceil(a[0]);
    case Operation::Sqrt:         return ::sqrt(a[0]);
    case Operation::Cbrt:         return ::cbrt(a[0]);
    case Operation::Exp:          return ::exp(a[0]);
    case Operation::Log:          return ::log(a[0]);
    case Operation::Log10:        return ::log10(a[0]);
    case Operation::Erf:          return ::erf(a[0]);
    case Operation::Sin:          return ::sin(a[0]);
    case Operation::Cos:          return ::cos(a[0]);
    case Operation::Tan:          return ::tan(a[0]);
    case Operation::Asin:         return ::asin(a[0]);
    case Operation::Acos:         return ::acos(a[0]);
    case Operation::Atan:         return ::atan(a[0]);
    case Operation::Sinh:         return ::sinh(a[0]);
    case Operation::Cosh:         return ::cosh(a[0]);
    case Operation::Tanh:         return ::tanh(a[0]);
    case Operation::OnCurve:      return valueOnCurve(&instruction, a[0]);
    case Operation::Add:          return a[0] + a[1];
    case Operation::Subtract:     return a[0] - a[1];
    case Operation::Multiply:     return a[0] * a[1];
    case Operation::Divide:       return a[0] / a[1];
    case Operation::Power:        return ::pow(a[0], a[1]);
    case Operation::Mod:          return a[0] - a[1] * ::floor(a[0] / a[1]);
    case Operation::Atan2:        return ::atan2(a[0], a[1]);
    case Operation::Hypot:        return ::hypot(a[0], a[1]);
    case Operation::Min:          return ::fmin(a[0], a[1]);
    case Operation::Max:          return ::fmax(a[0], a[1]);
    case Operation::Less:         return truth(a[0] < a[1]);
    case Operation::LessEqual:    return truth(a[0] <= a[1]);
    case Operation::Greater:      return truth(a[0] > a[1]);
    case Operation::GreaterEqual: return truth(a[0] >= a[1]);
    case Operation::Equal:        return truth(a[0] == a[1]);
    case Operation::NotEqual:     return truth(a[0] != a[1]);
    case Operation::And:          return truth(a[0] != 0 && a[1] != 0);
    case Operation::Or:           return truth(a[0] != 0 || a[1] != 0);
    case Operation::OnSurface:    return valueOnSurface(&instruction, {a[0], a[1]});
    case Operation::Select:       return a[0] != 0 ? a[1] : a[2];
  }
  // clang-format on
  // NOLINTEND(clang-analyzer-core.*)
  return 0;
}

}  // namespace detail

/// Runs a program that Expression compiled; an empty one gives 0. There are no jumps: both arms of
/// `?:` are computed, so every thread of a warp takes the same path.
SPINDRIFT_INLINE double evaluate(const Instruction* program, int length, const Vec3& position,
                                 double time) {
  double stack[expressionStackSize];
  stack[0] = 0;
  int size = 0;
  for (int i = 0; i < length; i += 1 + program[i].dataCount()) {
    size -= operandCount(program[i].operation);
    stack[size] = detail::apply(program[i], stack + size, position, time);
    ++size;
  }
  return stack[0];
}

}  // namespace spindrift

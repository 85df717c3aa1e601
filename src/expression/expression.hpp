#pragma once

#include <string>
#include <vector>

#include "core/errors.hpp"
#include "expression/program.hpp"
#include "expression/table.hpp"

namespace spindrift {

/// A formula in x, y, z and t, compiled once to a program that the host and kernels both run.
class Expression {
 public:
  Expression() : Expression(0.0) {}
  explicit Expression(double constant);

  /// Throws InputError at `where` if the text is no formula.
  static Expression parse(const std::string& text, const Location& where = {},
                          const Tables& tables = {});

  /// The factor must be a short formula, which leaves room on the stack.
  Expression times(const Expression& factor) const;
  Expression toThePower(double exponent) const;

  double operator()(const Vec3& position, double time) const;

  bool dependsOnPosition() const;
  bool dependsOnTime() const;
  bool isConstant() const { return !dependsOnPosition() && !dependsOnTime(); }
  const std::string& text() const { return text_; }
  const std::vector<Instruction>& program() const { return program_; }

 private:
  Expression then(Operation operation, char symbol, const Expression& right) const;
  bool uses(Operation operation) const;

  std::string text_;
  std::vector<Instruction> program_;
};

}  // namespace spindrift

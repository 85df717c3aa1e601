#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/errors.hpp"
#include "expression/program.hpp"
#include "expression/table.hpp"

namespace spindrift {

inline constexpr std::size_t maxExpressionLength = 10000;
inline constexpr int maxExpressionNesting = 100;
inline constexpr std::size_t maxProgramLength = 20000000;  ///< With its tables' data.

/// Compiles a formula, folding its constant parts. `where` is the place of its first character.
/// Throws InputError.
std::vector<Instruction> compileExpression(std::string_view text, const Location& where,
                                           const Tables& tables = {});

/// Whether formulas could spell this name, and whether they know it already.
bool isFormulaName(std::string_view name);
bool isBuiltInName(std::string_view name);

}  // namespace spindrift

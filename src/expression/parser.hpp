#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/errors.hpp"
#include "expression/program.hpp"

namespace spindrift {

inline constexpr std::size_t maxExpressionLength = 10000;
inline constexpr int maxExpressionNesting = 100;

/// Compiles a formula, folding its constant parts. `where` is the place of its first character.
/// Throws InputError.
std::vector<Instruction> compileExpression(std::string_view text, const Location& where);

}  // namespace spindrift

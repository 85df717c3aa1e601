#pragma once

#include <functional>

#include "dictionary/item.hpp"

namespace spindrift::foam {

/// In C++, which is what #calc holds, the quotient of two whole numbers is whole.
enum class Division { Real, AsInCpp };

/// The number or vector that the text of an #eval or a #calc stands for, or else a fault.
/// `expand` gives the value of a macro.
Item calculate(const std::string& text, const Place& place, Division division,
               const std::function<Items(const std::string&)>& expand);

}  // namespace spindrift::foam

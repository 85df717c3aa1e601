#pragma once

// Formatting for the sources that include Kokkos. As C++20, which Kokkos 5 needs, nvcc cannot
// compile the headers of Debian's fmt.

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace spindrift {

namespace detail {

using TextArgument = std::variant<std::int64_t, double, std::string_view>;

template <class T>
TextArgument textArgument(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(value);
  } else {
    return std::string_view(value);
  }
}

std::string formatText(std::string_view pattern, std::initializer_list<TextArgument> arguments);

}  // namespace detail

/// fmt::format, of numbers and strings.
template <class... Values>
std::string formatText(std::string_view pattern, const Values&... values) {
  return detail::formatText(pattern, {detail::textArgument(values)...});
}

}  // namespace spindrift

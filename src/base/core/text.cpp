#include "base/core/text.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

namespace spindrift {

std::string detail::formatText(std::string_view pattern,
                               std::initializer_list<TextArgument> arguments) {
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  for (const TextArgument& argument : arguments)
    std::visit([&](const auto& value) { store.push_back(value); }, argument);
  return fmt::vformat(pattern, store);
}

}  // namespace spindrift

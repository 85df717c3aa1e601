#pragma once

#include <string>
#include <vector>

namespace spindrift {

/// Replaces this process with Python running a script of share/spindrift, so that the script's
/// output and exit status are the program's. The interpreter is $SPINDRIFT_PYTHON, or else the one
/// that the build found.
[[noreturn]] void becomePython(const std::string& script, std::vector<std::string> arguments);

}  // namespace spindrift

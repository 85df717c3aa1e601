#pragma once

namespace spindrift::test {

/// Runs the tests that the command line selects and returns the exit status.
int runTests(int argc, char** argv);

}  // namespace spindrift::test

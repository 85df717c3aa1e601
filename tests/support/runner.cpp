#include "support/runner.hpp"

#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

namespace spindrift::test {

int runTests(int argc, char** argv) { return Catch::Session().run(argc, argv); }

}  // namespace spindrift::test

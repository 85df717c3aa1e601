#include "support/runner.hpp"

int main(int argc, char** argv) { return spindrift::test::runTests(argc, argv); }

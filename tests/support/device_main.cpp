#include <Kokkos_Core.hpp>

#include "support/runner.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return spindrift::test::runTests(argc, argv);
}

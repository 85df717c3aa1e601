// libFuzzer's entry. It runs the target $FUZZ_TARGET, and first puts its seeds in $FUZZ_CORPUS.

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "fuzz/targets.hpp"

namespace {

spindrift::test::FuzzTarget target;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : ".";
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  target = spindrift::test::fuzzTarget(setting("FUZZ_TARGET"));
  for (std::size_t i = 0; i < target.seeds.size(); ++i) {
    std::ofstream(setting("FUZZ_CORPUS") + "/seed" + std::to_string(i), std::ios::binary)
        << target.seeds[i];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target.accepts({data, data + size});
  return 0;
}

#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return spindrift::solverMain("spindrift-simple", "Steady flow, by SIMPLE or SIMPLEC", "simple",
                               argc, argv);
}

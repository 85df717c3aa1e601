#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return spindrift::solverMain("spindrift-pimple", "Transient flow, by PIMPLE", "pimple", argc,
                               argv);
}

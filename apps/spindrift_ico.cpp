#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return spindrift::solverMain("spindrift-ico", "Transient flow, by PISO", "piso", argc, argv);
}

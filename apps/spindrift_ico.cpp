#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return spindrift::solverMain("spindrift-ico", "Transient laminar flow, by PISO", argc, argv);
}

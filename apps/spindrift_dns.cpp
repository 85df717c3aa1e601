#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return spindrift::solverMain("spindrift-dns", "Direct simulation on a box, to sixth order", "dns",
                               argc, argv);
}

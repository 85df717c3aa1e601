#include "cli/command_line.hpp"

int main(int argc, char** argv) { return spindrift::spindriftMain(argc, argv); }

#include "ranks/node_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

namespace spindrift {
namespace {

// Every group above the process's own limits it too. A file without a limit reads "max".
double controlGroupLimit() {
  std::ifstream groups("/proc/self/cgroup");
  std::string line;
  while (std::getline(groups, line) && line.rfind("0::", 0) != 0) continue;
  double least = HUGE_VAL;
  if (!groups) return least;
  for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
    double limit = 0;
    if (std::ifstream("/sys/fs/cgroup" / group.relative_path() / "memory.max") >> limit)
      least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

int countNodes(const Communicator& ranks) {
  return ranks.sum(ranks.node() == ranks.rank() ? 1 : 0);
}

double nodeMemoryBytes(const Communicator& ranks) {
  const double installed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  return ranks.smallest(std::min(installed, controlGroupLimit()));
}

}  // namespace spindrift

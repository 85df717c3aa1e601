#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parallel/mpi/communicator.hpp"

namespace spindrift {

/// Logical processors, by the system's numbers.
using Cores = std::vector<int>;

struct CoreShare {
  Cores cores;      ///< Where the rank's threads run.
  int threads = 1;  ///< As many as leave no core of the node with two.
};

/// `allowed` is by rank on one node, each with neighbouring cores next to each other. Ranks that
/// are allowed the same cores split them. Ranks that only overlap keep theirs, with fewer threads.
CoreShare shareCores(const std::vector<Cores>& allowed, std::size_t rank);

/// Of the calling thread. Those that it starts later inherit it.
void confineTo(const Cores& cores);

/// Such as "0-3,8".
std::string describeCores(Cores cores);

/// Where a rank runs.
struct Binding {
  std::string host;
  int rankOnNode = 0;
  Cores cores;
  int threads = 1;
  int setUpThreads = 1;  ///< These need no back end with threads.
  std::optional<std::string> warning;
};

/// Gives this rank its share of the node's cores, and confines it to them. `threaded` is false for
/// a back end that has one host thread. `places` are the cores of OpenMP's own binding, if it has
/// one, which then stays as it is.
Binding bindRank(const Communicator& ranks, bool threaded, const Cores& places);

}  // namespace spindrift

#include "parallel/mpi/binding.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

namespace spindrift {
namespace {

bool isSet(const char* variable) { return std::getenv(variable) != nullptr; }

Cores coresOf(pid_t process) {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(process, sizeof set, &set);
  Cores cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

// Linux numbers the hardware threads of one core far apart.
Cores withSiblingsTogether(Cores cores) {
  std::map<int, int> firstSibling;
  for (const int core : cores) {
    firstSibling[core] = core;
    std::ifstream(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", core)) >>
        firstSibling[core];
  }
  std::stable_sort(cores.begin(), cores.end(),
                   [&](int a, int b) { return firstSibling[a] < firstSibling[b]; });
  return cores;
}

// Open MPI 5 shows a choice only on its command line. A rank on another node cannot see that.
bool prterunChoseBinding() {
  std::ifstream line(fmt::format("/proc/{}/cmdline", getppid()));
  std::string word;
  std::getline(line, word, '\0');
  if (std::filesystem::path(word).filename() != "prterun") return false;
  for (bool namesParameter = false; std::getline(line, word, '\0');) {
    const bool isOption = word.rfind('-', 0) == 0;
    const bool isSetting = isOption || namesParameter;
    namesParameter = isOption && word.find("mca") != std::string::npos;
    if (!isSetting) continue;
    for (const char* choice : {"bind", "map-by", "mapping", "cpu-", "cpus-", "cpu_", "rankfile"}) {
      if (word.find(choice) != std::string::npos) return false;
    }
  }
  return true;
}

// Unasked, Open MPI binds each of one or two ranks to a single core. Version 4 tells the ranks of
// any binding that the user chose.
bool isBoundByDefault() {
  const char* const choices[] = {
      "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
      "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_orte_rankfile",
      "OMPI_MCA_rmaps_base_mapping_policy", "PRTE_MCA_hwloc_default_binding_policy",
      "PRTE_MCA_hwloc_default_cpu_list",    "PRTE_MCA_rmaps_default_mapping_policy"};
  return (isSet("OMPI_MCA_orte_bound_at_launch") || prterunChoseBinding()) &&
         std::none_of(std::begin(choices), std::end(choices), isSet);
}

std::optional<int> requestedThreads() {
  const char* const text = std::getenv("OMP_NUM_THREADS");
  const long count = text == nullptr ? 0 : std::strtol(text, nullptr, 10);
  return count > 0 ? std::optional(static_cast<int>(count)) : std::nullopt;
}

std::optional<std::string> findStarvation(const Binding& binding, const CoreShare& share,
                                          const std::vector<Cores>& allowed, std::size_t launched) {
  if (binding.threads > share.threads) {
    return fmt::format(
        "OMP_NUM_THREADS asks for {} threads, but a rank on {} has cores for {}\n  unset it, or "
        "give ranks more cores: mpirun --map-by slot:PE={}, or srun --cpus-per-task={}",
        binding.threads, binding.host, share.threads, binding.threads, binding.threads);
  }
  std::set<int> used;
  for (const Cores& cores : allowed) used.insert(cores.begin(), cores.end());
  if (requestedThreads() || 2 * used.size() > launched) return std::nullopt;
  return fmt::format(
      "the launcher's binding leaves the ranks on {} only {} of its {} cores\n  use mpirun "
      "--bind-to none, or set OMP_NUM_THREADS if that is meant",
      binding.host, used.size(), launched);
}

}  // namespace

void confineTo(const Cores& cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

CoreShare shareCores(const std::vector<Cores>& allowed, std::size_t rank) {
  const Cores& own = allowed[rank];
  std::map<int, std::size_t> users;
  for (const Cores& cores : allowed) {
    for (const int core : cores) ++users[core];
  }
  const auto begin = allowed.begin();
  const auto alike = static_cast<std::size_t>(std::count(begin, allowed.end(), own));
  const bool overlaps =
      std::any_of(own.begin(), own.end(), [&](int core) { return users[core] > alike; });
  if (overlaps || alike > own.size()) {
    double threads = 1e-9;
    for (const int core : own) threads += 1.0 / static_cast<double>(users[core]);
    return {own, std::max(static_cast<int>(threads), 1)};
  }
  // Equal shares of the mesh gain nothing from unequal numbers of threads.
  const auto each = static_cast<int>(own.size() / alike);
  const auto first = own.begin() + each * std::count(begin, begin + rank, own);
  return {{first, first + each}, each};
}

std::string describeCores(Cores cores) {
  std::sort(cores.begin(), cores.end());
  std::string text;
  for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", cores[first]);
    if (last > first) text += fmt::format("-{}", cores[last]);
  }
  return text;
}

Binding bindRank(const Communicator& ranks, bool threaded, const Cores& places) {
  Binding binding;
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  binding.host = host;

  const bool underMpirun = isSet("OMPI_COMM_WORLD_SIZE") || isSet("PRTE_LAUNCHED");
  const Cores launchers = underMpirun ? coresOf(getppid()) : Cores();
  Cores own = places.empty() ? coresOf(0) : places;
  if (places.empty() && own.size() < launchers.size() && isBoundByDefault()) own = launchers;

  const std::vector<int> nodes = ranks.gather(ranks.node());
  auto mail = ranks.emptyMail<int>();
  own = withSiblingsTogether(own);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (nodes[rank] == ranks.node()) mail[rank] = own;
  }
  mail = ranks.deliver(std::move(mail));
  std::vector<Cores> allowed;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank == ranks.rank()) binding.rankOnNode = static_cast<int>(allowed.size());
    if (nodes[rank] == ranks.node()) allowed.push_back(mail[rank]);
  }

  const CoreShare share = shareCores(allowed, binding.rankOnNode);
  binding.threads = threaded ? requestedThreads().value_or(share.threads) : 1;
  binding.setUpThreads = std::min(requestedThreads().value_or(share.threads), share.threads);
  binding.cores = places.empty() && binding.threads <= share.threads ? share.cores : own;
  if (places.empty()) confineTo(binding.cores);
  if (threaded) binding.warning = findStarvation(binding, share, allowed, launchers.size());
  if (!places.empty() && share.cores.size() < own.size()) {
    binding.warning = fmt::format(
        "OMP_PROC_BIND or OMP_PLACES puts the threads of several ranks on the same cores of {}\n"
        "  unset both, or have the launcher give each rank cores of its own",
        binding.host);
  }
  return binding;
}

}  // namespace spindrift

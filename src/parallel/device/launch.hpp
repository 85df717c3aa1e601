#pragma once

#include "parallel/device/host_launch.hpp"
#include "parallel/device/teams.hpp"
#include "parallel/emulator/order.hpp"

namespace spindrift {

using IndexRange = Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<Index>, AsArguments>;

namespace detail {

// A CPU runs a kernel at once, and needs no copy of it.
template <class Kernel>
using Held = std::conditional_t<runsOnHost, const Kernel&, Kernel>;

template <int N, class Kernel>
struct OverPacks {
  Kernel kernel;
  SPINDRIFT_INLINE void operator()(Index pack) const { kernel(Lanes<N>{pack * N}); }
};

template <class Kernel>
struct OverWarps {
  Kernel kernel;
  emulator::Order order;
  void operator()(Index turn) const { order.visitWarp(turn, kernel); }
};

template <class Kernel>
void emulateLaunch(int queue, const char* label, Index count, const Kernel& kernel) {
  const OverWarps<Kernel> warps{kernel, emulator::Order::ofKernel(count)};
  launch(queue, label, [warps](const auto& name) {
    Kokkos::parallel_for(name, IndexRange(0, warps.order.warps()), warps);
  });
}

template <class Kernel>
void launchItems(const char* label, Index count, bool isLight, const Kernel& kernel) {
  if (count <= 0) return;
  if constexpr (runsOnHost) {
    runOnHost(label, count, isLight, kernel);
  } else if constexpr (isEmulated) {
    emulateLaunch(0, label, count, kernel);
  } else {
    Kokkos::parallel_for(label, IndexRange(0, count), kernel);
  }
}

}  // namespace detail

/// Calls kernel(Index) for the indices below `count`. Each call is about as much work as a row.
template <class Kernel>
void forEach(const char* label, Index count, const Kernel& kernel) {
  detail::launchItems(label, count, count < detail::leastRowsToShare, kernel);
}

/// The same where each call is so much work that even a few are worth a CPU's other threads.
template <class Kernel>
void forEachTask(const char* label, Index count, const Kernel& kernel) {
  detail::launchItems(label, count, false, kernel);
}

/// The same on one of several queues. On a CPU, each call is as much work as so many rows.
template <class Kernel>
void forEach(const Queue& queue, const char* label, Index count, const Kernel& kernel,
             [[maybe_unused]] Index rowsEach = 1) {
  if (count <= 0) return;
  if constexpr (runsOnHost) {
    detail::runOnHost(label, count, count < detail::leastRowsToShare / rowsEach, kernel);
  } else if constexpr (isEmulated) {
    detail::emulateLaunch(queue.number, label, count, kernel);
  } else {
    Kokkos::parallel_for(label, IndexRange(queue.space, 0, count), kernel);
  }
}

/// Calls kernel(Lanes<N>) for the indices below `count`, a multiple of N.
template <int N = doubleLanes, class Kernel>
void forEachPack(const char* label, Index count, const Kernel& kernel) {
  detail::launchItems(label, count / N, count < detail::leastRowsToShare,
                      detail::OverPacks<N, detail::Held<Kernel>>{kernel});
}

namespace detail {

// Each warp has totals of its own, which are then joined.
template <class Reduction>
struct ReduceOverWarps : Reduction {
  emulator::Order order;

  void operator()(Index turn, double* totals) const {
    double own[Reduction::size];
    Reduction::init(own);
    order.visitWarp(turn, [&](Index item) { Reduction::operator()(item, own); });
    Reduction::join(totals, own);
  }
};

template <class Reduction>
struct ReduceOverTeams : Reduction {
  Index items;

  SPINDRIFT_INLINE void operator()(const Team::Member& member, double* totals) const {
    const Index item = member.league_rank() * member.team_size() + member.team_rank();
    if (item < items) Reduction::operator()(item, totals);
  }
};

template <class Reduction>
void reduceOverTeams(const char* label, Index count, const Reduction& reduction,
                     const Array<double>& totals) {
  const Index threads = manyTeams(1, 0).team_size();
  Kokkos::parallel_reduce(label, manyTeams((count + threads - 1) / threads, 0),
                          ReduceOverTeams<Reduction>{reduction, count}, totals);
}

// Up to version 4.5, Kokkos gives a CUDA reduction no more blocks than a block has threads. Over a
// range that is 256 of 256, a quarter of what a large card holds. Teams can be twice as large, as
// long as their totals fit in 48 kB of shared memory.
#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION < 40600
inline constexpr int mostTotalsOverTeams = 10;
#else
inline constexpr int mostTotalsOverTeams = 0;
#endif

}  // namespace detail

/// Runs one of Kokkos' reductions to an array of Reduction::size values, and does not wait for it.
/// Each of the `count` items has Reduction::stretch rows.
template <class Reduction>
void reduceInto(const char* label, Index count, const Reduction& reduction, double* onDevice) {
  [[maybe_unused]] const Array<double> totals(onDevice, Reduction::size);
  if constexpr (runsOnHost) {
    const bool isLight = count < detail::leastRowsToShare / Reduction::stretch;
    detail::reduceOnHost(label, count, isLight, reduction, onDevice);
  } else if constexpr (isEmulated) {
    const detail::ReduceOverWarps<Reduction> warps{reduction, emulator::Order::ofReduction(count)};
    launch(0, label, [warps, totals](const auto& name) {
      Kokkos::parallel_reduce(name, IndexRange(0, warps.order.warps()), warps, totals);
    });
  } else if constexpr (Reduction::size <= detail::mostTotalsOverTeams) {
    detail::reduceOverTeams(label, count, reduction, totals);
  } else {
    Kokkos::parallel_reduce(label, IndexRange(0, count), reduction, totals);
  }
}

}  // namespace spindrift

/// Starts a kernel's lambda. Its body is inlined into the loop over packs.
#define SPINDRIFT_KERNEL(...) KOKKOS_LAMBDA(__VA_ARGS__) __attribute__((always_inline))

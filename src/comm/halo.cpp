#include "comm/halo.hpp"

#include "device/memory.hpp"

namespace spindrift {

Halo::Halo(Index firstGhost, const std::vector<Index>& sources)
    : firstGhost_(firstGhost), sources_(toDevice("comm::ghostSources", sources)) {}

std::vector<Index> Halo::sources() const { return toHost(sources_); }

}  // namespace spindrift

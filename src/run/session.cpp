#include "run/session.hpp"

#include "base/core/text.hpp"
#include "parallel/device/session.hpp"
#include "parallel/halo/halo.hpp"

namespace spindrift {

Session::Session(const Communicator& ranks, Index cells, std::optional<bool> gpuAwareMpi)
    : placement_(placeRank(ranks, cells, gpuAwareMpi)),
      device_(std::make_unique<DeviceSession>(placement_.threads, placement_.gpu)) {
  stageMessagesOnHost(placement_.stagesMessages);
}

Session::~Session() = default;

std::string describeBuild() {
  return formatText("back end: {}\nKokkos: {}\nMPI: {}", backendName(), kokkosVersion(),
                    mpi::version());
}

}  // namespace spindrift

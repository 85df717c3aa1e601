#include "run/stop_request.hpp"

#include <atomic>
#include <csignal>

namespace spindrift {
namespace {

std::atomic<bool> stopRequested{false};

void handleStopSignals(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

void requestStop(int /*signal*/) {
  stopRequested = true;
  handleStopSignals(SIG_DFL);
}

}  // namespace

StopRequest::StopRequest() {
  stopRequested = false;
  handleStopSignals(requestStop);
  std::signal(SIGUSR1, [](int /*signal*/) { stopRequested = true; });
  std::signal(SIGPIPE, SIG_IGN);
}

StopRequest::~StopRequest() { handleStopSignals(SIG_DFL); }

bool StopRequest::made() const { return stopRequested; }

}  // namespace spindrift

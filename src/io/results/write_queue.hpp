#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <utility>

#include "base/core/threads.hpp"

namespace spindrift {

/// Jobs that are done in their order while the caller goes on. They must not communicate or call
/// HDF5, which is not safe on two threads. A failure drops the jobs after it.
class WriteQueue {
 public:
  void add(std::function<void()> job) {
    last_ = inBackground([before = std::move(last_), job = std::move(job)]() mutable {
      if (before.valid()) before.get();
      std::exchange(job, {})();  // What it holds is freed as it ends.
    });
  }

  /// Throws what a job has thrown.
  void wait() {
    if (last_.valid()) last_.get();
  }

  /// Likewise, once all have ended.
  bool isBusy() {
    if (last_.valid() && last_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      wait();
    return last_.valid();
  }

 private:
  std::future<void> last_;  // Its destructor waits.
};

}  // namespace spindrift

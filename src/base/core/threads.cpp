#include "base/core/threads.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <utility>

namespace spindrift {
namespace {

thread_local std::size_t threadCount = 1;
thread_local void (*runOnLentThreads)(const std::function<void()>&) = nullptr;
std::function<void()> onEntry;

// Loops within the work take no further threads.
void shareWithLentThreads(const std::function<void()>& work) {
  std::once_flag first;
  std::exception_ptr failure;
  const std::size_t count = std::exchange(threadCount, 1);
  runOnLentThreads([&] {
    try {
      work();
    } catch (...) {
      std::call_once(first, [&] { failure = std::current_exception(); });
    }
  });
  threadCount = count;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void setSetUpThreads(int count, std::function<void()> enter) {
  threadCount = count;
  onEntry = std::move(enter);
}

int setUpThreads() { return static_cast<int>(threadCount); }

void lendThreads(void (*run)(const std::function<void()>&)) { runOnLentThreads = run; }

void detail::enterThread(int count) {
  threadCount = count;
  if (onEntry) onEntry();
}

void forEachStretch(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work,
                    std::size_t length) {
  std::atomic<std::size_t> next = 0;
  const auto share = [&] {
    for (std::size_t first = 0; (first = next.fetch_add(length)) < count;)
      work(first, std::min(first + length, count));
  };
  if (runOnLentThreads != nullptr && threadCount > 1 && count > length)
    return shareWithLentThreads(share);
  // A thread takes as long to start as a few stretches of light work.
  const std::size_t each = length == 1 ? 1 : 4 * length;
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threadCount && thread * each < count; ++thread) {
    others.push_back(std::async(std::launch::async, [&] {
      detail::enterThread(1);
      share();
    }));
  }
  share();
  for (std::future<void>& other : others) other.get();
}

void forEachShare(Index keys, const std::function<void(Share)>& work) {
  const std::size_t shares = std::min(threadCount, keys / (4 * stretchLength) + 1);
  const auto boundary = [&](std::size_t share) {
    return static_cast<Index>(keys * share / shares);
  };
  forEachStretch(
      shares,
      [&](std::size_t first, std::size_t last) {
        work({boundary(first), boundary(last)});
      },
      1);
}

}  // namespace spindrift

#include "host/system/threads.hpp"

#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include "host/system/cpu_clock.hpp"

namespace antipode::host {

uint32_t available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<uint32_t>(CPU_COUNT(&cores));
}

struct ThreadPool::Arena {
  explicit Arena(uint32_t threads)
      : limit(tbb::global_control::max_allowed_parallelism, std::max(threads, available_cores())),
        arena(static_cast<int>(threads)) {}

  tbb::global_control limit;  // TBB would otherwise stop at one thread a core
  tbb::task_arena arena;
};

ThreadPool::ThreadPool(uint32_t threads)
    : threads_(threads), arena_(threads > 1 ? std::make_unique<Arena>(threads) : nullptr) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::resize(uint32_t threads) {
  if (threads == threads_) return;
  arena_ = threads > 1 ? std::make_unique<Arena>(threads) : nullptr;
  threads_ = threads;
}

void ThreadPool::parallel_for(size_t count, const std::function<void(size_t)>& task) const {
  if (!arena_ || count <= 1) {
    for (size_t index = 0; index < count; ++index) task(index);
    return;
  }
  const ThreadActivity between_tasks(ThreadActivity::waiting);
  const auto run = [&](const tbb::blocked_range<size_t>& range) {
    const ThreadActivity in_tasks(ThreadActivity::working);
    for (size_t index = range.begin(); index < range.end(); ++index) task(index);
  };
  arena_->arena.execute([&] {
    // A few large tasks go to the same threads each time, whose caches hold their data.
    if (count <= 2 * size_t{threads_}) {
      tbb::parallel_for(tbb::blocked_range<size_t>(0, count), run, tbb::static_partitioner());
    } else {
      tbb::parallel_for(tbb::blocked_range<size_t>(0, count), run);
    }
  });
}

}  // namespace antipode::host

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace antipode::host {

// The cores that this process may run on.
uint32_t available_cores();

// Threads start with the first parallel_for.
class ThreadPool {
 public:
  explicit ThreadPool(uint32_t threads);
  ~ThreadPool();

  uint32_t threads() const { return threads_; }

  // For the calls that follow. None may be under way.
  void resize(uint32_t threads);

  // Calls task(index) for each index below `count`. Calls may nest, and exceptions come back.
  void parallel_for(size_t count, const std::function<void(size_t)>& task) const;

 private:
  struct Arena;
  uint32_t threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace antipode::host

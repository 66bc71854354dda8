#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <string>

#include "antipode/abi.h"
#include "antipode/error.hpp"
#include "antipode/random.hpp"

namespace antipode {

// What the host lends. Cheap to copy.
class Host {
 public:
  explicit Host(const antipode_host& host) : host_(&host) {}

  uint32_t threads() const { return host_->threads; }
  uint64_t worker() const { return host_->worker; }
  uint64_t memory_budget() const { return host_->memory_budget; }

  Stream stream(const char* purpose) const { return stream(purpose, host_->seed); }
  Stream stream(const char* purpose, uint64_t seed) const {
    return {host_->random_words, host_->stream_key(seed, purpose)};
  }

  // Calls task(index) for each index below `count`.
  template <class Task>
  void parallel_for(size_t count, Task task) const {
    const auto run = [](void* closure, uint64_t index) {
      return guarded([&] { (*static_cast<Task*>(closure))(index); });
    };
    throw_if(host_->parallel_for(host_->context, count, run, &task));
  }

  // Calls task(begin, end) for ranges of `grain` indices, the same for any number of threads.
  template <class Task>
  void parallel_ranges(size_t count, size_t grain, Task task) const {
    parallel_for((count + grain - 1) / grain,
                 [&](size_t range) { task(range * grain, std::min(count, (range + 1) * grain)); });
  }

  // How many threads may each hold this much, within half of the memory budget. At least one.
  size_t workers(uint64_t bytes_each) const {
    return std::clamp<size_t>(memory_budget() / 2 / (bytes_each + 1), 1, threads());
  }

  // Long work, with progress. Each worker calls start() once, and then what that returns with one
  // index below `count` after another.
  template <class Start>
  void share_out(const char* activity, size_t count, uint64_t bytes_each, Start start) const {
    std::atomic<size_t> next = 0;
    parallel_for(workers(bytes_each), [&](size_t) {
      auto task = start();
      for (size_t index = 0; (index = next++) < count;) {
        progress(activity, index, count);
        task(index);
      }
    });
  }

  void log(const std::string& line) const { host_->log(host_->context, line.c_str()); }

  // Where the user keeps the file that a file parameter's path is a copy of.
  std::string original_path(const std::string& file) const {
    if (!ANTIPODE_HAS(host_, antipode_host, original_path)) return file;
    return host_->original_path(host_->context, file.c_str());
  }

  // Throws if the run has been cancelled.
  void progress(const char* activity, uint64_t done, uint64_t total) const {
    throw_if(host_->progress(host_->context, activity, done, total));
  }

  // The bytes that fill(std::byte*) writes, computed once for each graph, plugin binary and `key`.
  // Null if the cache has no room for them.
  template <class Fill>
  const std::byte* cached(const std::string& key, uint64_t length, Fill fill) const {
    const auto run = [](void* closure, void* bytes) {
      return guarded([&] { (*static_cast<Fill*>(closure))(static_cast<std::byte*>(bytes)); });
    };
    const void* bytes = nullptr;
    throw_if(host_->cached(host_->context, key.c_str(), length, run, &fill, &bytes));
    return static_cast<const std::byte*>(bytes);
  }

 private:
  const antipode_host* host_;
};

}  // namespace antipode

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "host/system/threads.hpp"

namespace antipode::host {

// None of these changes a result.
struct Limits {
  std::filesystem::path cache_folder;
  uint64_t cache_bytes = 0;
  uint64_t sampler_bytes = 0;

  // ANTIPODE_CACHE, ANTIPODE_CACHE_GB and ANTIPODE_SAMPLER_GB, or their defaults.
  static Limits from_environment();
};

// Obeys ANTIPODE_INSTRUCTION_SET. Throws InputError.
void choose_instruction_set();

// Thrown out of a plugin's long work once Runtime::progress has returned false.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

// What one process lends to the work in it. The callbacks are called one at a time, but from any
// thread.
struct Runtime {
  explicit Runtime(uint32_t threads) : pool(threads) {}

  ThreadPool pool;
  uint64_t worker = 0;  // see antipode_host
  Limits limits = Limits::from_environment();
  // What the cache entries that this process has found cost those who filled them.
  mutable double cached_cpu_s = 0;
  std::function<void(std::string_view line)> log = [](std::string_view) {};
  // Returns whether to go on.
  std::function<bool(std::string_view activity, uint64_t done, uint64_t total)> progress =
      [](std::string_view, uint64_t, uint64_t) { return true; };
  // Wraps the filling of a cache entry, for which other processes may be waiting.
  std::function<void(const std::function<void()>& fill)> filling_cache =
      [](const std::function<void()>& fill) { fill(); };
};

}  // namespace antipode::host

#include "host/schedule/capacity.hpp"

#include <algorithm>

namespace antipode::host {

size_t Capacity::most_workers(double bytes_each) const {
  if (jobs) return *jobs;
  const uint32_t by_cores = allowed.cores / threads.value_or(1);
  const double by_memory = 0.9 * allowed.memory_bytes / bytes_each;
  return static_cast<size_t>(std::max(1.0, std::min<double>(by_cores, by_memory)));
}

uint32_t Capacity::threads_of(size_t worker, size_t workers) const {
  const size_t share = allowed.cores / workers + (worker < allowed.cores % workers ? 1 : 0);
  return threads.value_or(std::max<uint32_t>(1, share));
}

uint32_t Capacity::all_threads() const {
  if (!threads || !jobs) return std::max(allowed.cores, threads.value_or(1));
  return std::max(*threads, std::min(allowed.cores, *jobs * *threads));
}

double likely_peak_bytes(const DataFacts& data) {
  // Sixteen tables of 64 floats a node: weights, optimiser, layers, gradients and saved copies.
  return 30e6 + 4096.0 * static_cast<double>(data.users + data.items) +
         32.0 * static_cast<double>(data.train_pairs);
}

}  // namespace antipode::host

// Work on ranges of rows, on the host's threads and with denormals flushed.
#pragma once

#include <functional>
#include <numeric>
#include <vector>

#include "antipode/host.hpp"
#include "antipode/kernels/instruction_set.hpp"

namespace antipode::kernels {

inline void for_ranges(const Host& host, size_t count, size_t grain,
                       const std::function<void(size_t, size_t)>& work) {
  host.parallel_ranges(count, grain, [&](size_t begin, size_t end) {
    const FlushDenormals flush;
    work(begin, end);
  });
}

// The sum of part(begin, end), in an order that no thread count changes.
inline double sum_ranges(const Host& host, size_t count, size_t grain,
                         const std::function<double(size_t, size_t)>& part) {
  std::vector<double> parts((count + grain - 1) / grain);
  for_ranges(host, count, grain,
             [&](size_t begin, size_t end) { parts[begin / grain] = part(begin, end); });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace antipode::kernels

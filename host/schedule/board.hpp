#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "host/plugins/runtime.hpp"

namespace antipode::host {

// Memory that a worker and its parent share.
class Board {
 public:
  static std::shared_ptr<Board> create(uint32_t threads, uint64_t worker = 0);

  // The parent's to write.
  std::atomic<uint32_t> threads = 1;
  std::atomic<uint64_t> worker = 0;  // see antipode_host

  // The worker's to write.
  std::atomic<double> inherited_bytes = 0;  // resident when it was forked
  std::atomic<double> peak_bytes = 0;
  std::atomic<double> resumed_at = 0;  // as a share of all its epochs
  std::atomic<double> reached = 0;

  void announce(std::string_view activity, uint64_t done, uint64_t total);
  std::string activity() const;

  // Sends the runtime's log to standard error, and its progress here.
  void follow(Runtime& runtime);

 private:
  std::array<std::atomic<char>, 64> activity_{};
  std::atomic<uint64_t> done_ = 0;
  std::atomic<uint64_t> total_ = 0;
};

}  // namespace antipode::host

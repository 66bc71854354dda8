#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include "host/plugins/runtime.hpp"
#include "host/system/files.hpp"

namespace antipode::host {

// Memory that a worker and its parent share.
class SharedProgress {
 public:
  // The parent passes an empty file, which it then hands to the worker.
  static std::shared_ptr<SharedProgress> in(const FileDescriptor& file);

  // The parent's to write.
  std::atomic<uint32_t> threads;
  std::atomic<uint64_t> worker;  // see antipode_host

  // The worker's to write.
  std::atomic<double> peak_bytes;
  std::atomic<double> resumed_at;  // as a share of all its epochs
  std::atomic<double> reached;

  void announce(std::string_view activity, uint64_t done, uint64_t total);
  std::string activity() const;

  // Sends the runtime's log to standard error, and its progress here.
  void follow(Runtime& runtime);

 private:
  std::array<std::atomic<char>, 64> activity_;
  std::atomic<uint64_t> done_;
  std::atomic<uint64_t> total_;
};

}  // namespace antipode::host

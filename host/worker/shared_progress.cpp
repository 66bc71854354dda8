#include "host/worker/shared_progress.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace antipode::host {

std::shared_ptr<SharedProgress> SharedProgress::in(const FileDescriptor& file) {
  constexpr size_t size = sizeof(SharedProgress);
  // A file grows by zeros, which are every member's first value.
  void* page = ftruncate(file.number(), size) != 0
                   ? MAP_FAILED
                   : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<SharedProgress*>(page), [](SharedProgress* mapped) { munmap(mapped, size); }};
}

void SharedProgress::announce(std::string_view activity, uint64_t done, uint64_t total) {
  for (size_t n = 0; n < activity_.size(); ++n) {
    activity_[n].store(n < activity.size() ? activity[n] : '\0', std::memory_order_relaxed);
  }
  done_ = done;
  total_ = total;
}

std::string SharedProgress::activity() const {
  std::string text;
  for (const char letter : activity_) {
    if (letter != '\0') text += letter;
  }
  const uint64_t total = total_;
  return total > 1 ? fmt::format("{} {}/{}", text, done_.load(), total) : text;
}

void SharedProgress::follow(Runtime& runtime) {
  runtime.worker = worker;
  runtime.log = [](std::string_view line) { fmt::print(stderr, "{}\n", line); };
  runtime.progress = [this](std::string_view activity, uint64_t done, uint64_t total) {
    announce(activity, done, total);
    return true;
  };
}

}  // namespace antipode::host

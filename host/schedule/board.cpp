#include "host/schedule/board.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <new>

namespace antipode::host {

std::shared_ptr<Board> Board::create(uint32_t threads, uint64_t worker) {
  void* page =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  std::shared_ptr<Board> board(new (page) Board,
                               [](Board* mapped) { munmap(mapped, sizeof(Board)); });
  board->threads = threads;
  board->worker = worker;
  return board;
}

void Board::announce(std::string_view activity, uint64_t done, uint64_t total) {
  for (size_t n = 0; n < activity_.size(); ++n) {
    activity_[n].store(n < activity.size() ? activity[n] : '\0', std::memory_order_relaxed);
  }
  done_ = done;
  total_ = total;
}

std::string Board::activity() const {
  std::string text;
  for (const char letter : activity_) {
    if (letter != '\0') text += letter;
  }
  const uint64_t total = total_;
  return total > 1 ? fmt::format("{} {}/{}", text, done_.load(), total) : text;
}

void Board::follow(Runtime& runtime) {
  runtime.worker = worker;
  runtime.log = [](std::string_view line) { fmt::print(stderr, "{}\n", line); };
  runtime.progress = [this](std::string_view activity, uint64_t done, uint64_t total) {
    announce(activity, done, total);
    return true;
  };
}

}  // namespace antipode::host

#include "host/process/signals.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

namespace antipode::host {
namespace {

std::atomic<int> stop_count = 0;
std::atomic<int> stop_signal = 0;
int wake_file = -1;

void note_signal(int number) {
  const int saved = errno;
  if (number != SIGCHLD) {
    stop_signal = number;
    ++stop_count;
  }
  eventfd_write(wake_file, 1);
  errno = saved;
}

}  // namespace

void watch_children() {
  if (wake_file >= 0) return;
  wake_file = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::signal(SIGCHLD, note_signal);
  // A limit on file size then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // Each child takes two files.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

GentleStops::GentleStops() {
  watch_children();
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    earlier_[number] = std::signal(number, note_signal);
  if (earlier_[SIGHUP] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
}

GentleStops::~GentleStops() {
  for (const auto& [number, handler] : earlier_) std::signal(number, handler);
}

int stop_requests() { return stop_count; }

int until_stopped(const std::function<int()>& command) {
  try {
    return command();
  } catch (const Stopped& stopped) {
    std::fprintf(stderr, "%s\n", stopped.what());
    std::signal(stop_signal, SIG_DFL);
    std::raise(stop_signal);
    return 1;
  }
}

void await_event(const std::vector<int>& files, int milliseconds) {
  std::vector<pollfd> watched{{wake_file, POLLIN, 0}};
  for (const int file : files) watched.push_back({file, POLLIN, 0});
  poll(watched.data(), watched.size(), milliseconds);
  eventfd_t wakes = 0;
  eventfd_read(wake_file, &wakes);
}

}  // namespace antipode::host

#include "host/system/cpu_clock.hpp"

#include <pthread.h>
#include <ctime>
#include <mutex>
#include <utility>
#include <vector>

namespace antipode::host {
namespace {

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

class ThreadClock;

struct ThreadClocks {
  std::mutex mutex;
  std::vector<const ThreadClock*> live;
  double waited_by_ended = 0;
};

// The pool's threads may outlive any static object.
ThreadClocks& thread_clocks() {
  static auto& clocks = *new ThreadClocks;
  return clocks;
}

class ThreadClock {
 public:
  explicit ThreadClock(bool waiting) : waiting_(waiting) {
    pthread_getcpuclockid(pthread_self(), &clock_);
    const std::scoped_lock lock(thread_clocks().mutex);
    thread_clocks().live.push_back(this);
  }
  ThreadClock(const ThreadClock&) = delete;
  ThreadClock& operator=(const ThreadClock&) = delete;
  ~ThreadClock() {
    const std::scoped_lock lock(thread_clocks().mutex);
    std::erase(thread_clocks().live, this);
    thread_clocks().waited_by_ended += waited();
  }

  double waited() const { return waited_ + (waiting_ ? seconds_on(clock_) - since_ : 0); }

  // Returns the earlier state.
  bool set_waiting(bool waiting) {
    if (waiting == waiting_) return waiting;
    const double now = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (waiting_) waited_ += now - since_;
    since_ = now;
    return std::exchange(waiting_, waiting);
  }

 private:
  clockid_t clock_{};
  bool waiting_;
  double since_ = 0;
  double waited_ = 0;
};

bool set_waiting(bool waiting) {
  // A thread whose first news is a task belongs to the pool, and has waited until now.
  thread_local ThreadClock clock(!waiting);
  return clock.set_waiting(waiting);
}

}  // namespace

double work_cpu_seconds() {
  const std::scoped_lock lock(thread_clocks().mutex);
  double waited = thread_clocks().waited_by_ended;
  // Reading a thread's clock also brings its share of the process's up to date, so these come
  // first.
  for (const ThreadClock* clock : thread_clocks().live) waited += clock->waited();
  return seconds_on(CLOCK_PROCESS_CPUTIME_ID) - waited;
}

ThreadActivity::ThreadActivity(Kind kind) : was_waiting_(set_waiting(kind == waiting)) {}

ThreadActivity::~ThreadActivity() { set_waiting(was_waiting_); }

}  // namespace antipode::host

#pragma once

namespace antipode::host {

// The CPU seconds of this process, less those in which the pool's threads have spun for want of
// work. So neither a pause nor more threads add to it. No parallel_for may be under way.
double work_cpu_seconds();

// Tells that clock what the calling thread is doing, for as long as this object lives.
class ThreadActivity {
 public:
  enum Kind { waiting, working };

  explicit ThreadActivity(Kind kind);
  ThreadActivity(const ThreadActivity&) = delete;
  ThreadActivity& operator=(const ThreadActivity&) = delete;
  ~ThreadActivity();

 private:
  bool was_waiting_;
};

}  // namespace antipode::host

#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <vector>

namespace antipode::host {

// From now on a child's end wakes await_event.
void watch_children();

// While one lives, SIGINT, SIGTERM and SIGHUP only ask this process to
// stop. At other times there is nothing to save.
class GentleStops {
 public:
  GentleStops();
  GentleStops(const GentleStops&) = delete;
  GentleStops& operator=(const GentleStops&) = delete;
  ~GentleStops();

 private:
  std::map<int, void (*)(int)> earlier_;
};

// How many of them have come.
int stop_requests();

// Thrown once all work is saved after such a request.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("stopped; the same command resumes") {}
};

// Calls `command`. If it throws Stopped, the process ends by the signal that asked for it, as a
// calling script expects.
int until_stopped(const std::function<int()>& command);

// Sleeps until one of the files can be read, a signal comes, a child ends or the time is up.
void await_event(const std::vector<int>& files, int milliseconds);

}  // namespace antipode::host

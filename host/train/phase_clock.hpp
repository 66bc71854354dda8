#pragma once

#include <utility>
#include "host/system/cpu_clock.hpp"
#include "host/system/stopwatch.hpp"
#include "host/train/outcome.hpp"

namespace antipode::host {

// Charges the time since its last call to a phase, on the wall clock and in CPU seconds.
class PhaseClock {
 public:
  void restart() {
    wall_.lap();
    cpu_ = work_cpu_seconds();
  }

  void charge(double PhaseSeconds::*phase, Outcome& outcome) {
    outcome.seconds.*phase += wall_.lap();
    const double now = work_cpu_seconds();
    outcome.cpu.seconds.*phase += now - std::exchange(cpu_, now);
  }

 private:
  Stopwatch wall_;
  double cpu_ = work_cpu_seconds();
};

}  // namespace antipode::host

#pragma once

#include <string>

#include "host/text/console.hpp"
#include "host/train/run_end.hpp"
#include "host/worker/shared_progress.hpp"

namespace antipode::host {

// Tells the user how the runs of one call are getting on. Work is in any unit that is
// proportional to time.
class Progress {
 public:
  Progress(Console& console, size_t runs, double work)
      : console_(console), runs_(runs), work_left_(work) {}

  // `share_here` of the run's work was done by this call.
  void count(double work, double share_here);
  void report(const std::string& name, const std::string& metric, const RunEnd& end);

  struct Running {
    const std::string& name;
    double work;
    const SharedProgress& shared;
  };
  void show(const std::vector<Running>& running);

 private:
  Console& console_;
  size_t runs_;
  size_t runs_over_ = 0;
  double work_left_;
  double work_done_ = 0;
  Stopwatch clock_;
};

}  // namespace antipode::host

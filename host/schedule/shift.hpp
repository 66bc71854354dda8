#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/schedule/child.hpp"
#include "host/schedule/jobs.hpp"
#include "host/schedule/worker.hpp"
#include "host/text/console.hpp"

namespace antipode::host {

// A worker at its job, as the parent sees it.
struct Shift {
  // Forks the worker.
  Shift(const Job& started, std::string run_name, const Assignment& assignment,
        const WorkerOptions& options, std::shared_ptr<Board> shared, Console& console);

  // Passes on its output and enforces the timeout. Returns its end, once it has come. A worker that
  // dies while the call is `stopping` counts as interrupted.
  std::optional<RunEnd> attend(double timeout, bool stopping);

  const Job& job;
  std::string name;
  std::shared_ptr<Board> board;
  ChildLog log;
  Child child;
};

}  // namespace antipode::host

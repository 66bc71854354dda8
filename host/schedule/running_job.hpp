#pragma once

#include <memory>
#include <optional>
#include <string>
#include "host/process/child.hpp"
#include "host/schedule/jobs.hpp"
#include "host/text/console.hpp"
#include "host/worker/shared_progress.hpp"
#include "host/worker/training.hpp"

namespace antipode::host {

// A worker at its job, as the parent sees it.
struct RunningJob {
  // Starts the worker.
  RunningJob(const Job& started, std::string run_name, const TrainingRequest& request,
             const FileDescriptor& dataset, uint32_t threads, uint64_t number, Console& console);

  // Passes on its output and enforces the timeout. Returns its end, once it has come. A worker that
  // dies while the call is `stopping` counts as interrupted.
  std::optional<RunEnd> poll(double timeout, bool stopping);

  const Job& job;
  std::string name;
  bool was_done;
  ChildLog log;
  std::shared_ptr<SharedProgress> progress;
  std::unique_ptr<Child> child;
};

}  // namespace antipode::host

// What a worker process does.
#pragma once

#include <optional>
#include <string>

#include "host/data/dataset.hpp"
#include "host/schedule/board.hpp"
#include "host/store/ledger.hpp"
#include "host/store/run_files.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

// None of these changes a result.
struct WorkerOptions {
  RunFiles weights;
  RunFiles checkpoints;
  bool keep_weights = true;
  double checkpoint_seconds = 60;
};

struct Assignment {
  const std::string& identity;
  const RunSpec& spec;
  const Dataset& dataset;
  bool was_done;  // it lacks only metrics
  uint32_t threads_for_caches;
};

// Does the run, or what is left of it. After a stop request it saves a checkpoint and ends as
// interrupted. Throws if the run fails.
RunEnd work_on(const Assignment& assignment, const WorkerOptions& options, Board& board);

}  // namespace antipode::host

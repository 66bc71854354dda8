// What the worker of a run does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "host/eval/scores.hpp"

namespace antipode::host {

// None of these changes a result.
struct WorkerOptions {
  std::filesystem::path database;  // beside which the weights, checkpoints and inputs lie
  bool keep_weights = true;
  double checkpoint_seconds = 60;

  void serialize(auto& archive) { archive(database, keep_weights, checkpoint_seconds); }
};

// It comes with two files: a SharedProgress and the Dataset.
struct TrainingRequest {
  std::string identity;
  std::string specification;         // JSON
  std::vector<Score> stored_scores;  // of a run that is done, and lacks only metrics
  WorkerOptions options;
  uint32_t threads_for_caches = 1;

  void serialize(auto& archive) {
    archive(identity, specification, stored_scores, options, threads_for_caches);
  }
};

// Does the run, or what is left of it, and answers with a RunEnd. After a stop request it saves a
// checkpoint and ends as interrupted. Throws if the run fails.
inline constexpr const char* training_task = "train";
std::string serve_training(std::string_view request);

}  // namespace antipode::host

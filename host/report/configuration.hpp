#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>
#include "host/experiment/params.hpp"
#include "host/experiment/specification.hpp"
#include "host/train/run_end.hpp"

namespace antipode::host::report {

using ScoresByName = std::map<std::string, double>;

// Where a run was made, and with what.
struct Provenance {
  std::string version;
  std::string cpu;
  std::string instruction_set;
  int threads;
  std::map<std::string, PluginBuild> plugins;  // by name
};

struct RunRecord {
  int64_t number;
  Replicate replicate;
  int64_t best_epoch;
  int64_t epochs;
  const Provenance* provenance;
  ScoresByName validation;
  ScoresByName test;
};

// The cells that share a mean: one point of the matrix, on the same data and with the same code.
struct Configuration {
  std::string dataset;
  std::string model;
  std::string sampler;
  Params params;                           // with the data's content as dataset.digest
  std::vector<RunRecord> runs;             // by replicate
  std::map<Status, size_t> unfinished;     // how many runs have each other status
  std::string error;                       // of the first run that failed
  std::set<std::string> out_of_date = {};  // what has changed since its runs
  // Where it has repeats or folds: a split's test pairs for each of its training pairs.
  std::optional<double> split_overlap = {};

  // A model that does not train.
  bool is_control() const { return sampler == "none" && !params.contains("model.loss"); }
  const std::string& label() const { return is_control() ? model : sampler; }
  // Empty if there is no such key.
  std::string param(const std::string& key) const;
  const RunRecord* run_of(const Replicate& replicate) const;
};

// Of the runs that have this metric.
std::vector<double> scores_of(const Configuration& setting, ScoresByName RunRecord::*split,
                              const std::string& metric);

}  // namespace antipode::host::report

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>
#include "host/experiment/params.hpp"

namespace antipode::host::report {

using ScoresByName = std::map<std::string, double>;

// Where a run was made, and with what.
struct Provenance {
  std::string version;
  std::string cpu;
  std::string instruction_set;
  int threads;
  std::map<std::string, std::string> plugins;  // each binary's hash, by name
};

struct RunRecord {
  int64_t number;
  int64_t seed;
  int64_t best_epoch;
  int64_t epochs;
  double prepare_seconds;
  // The longest preparation of any run with the same data and plugins: that of the one which
  // filled the cache for the others.
  double cold_prepare_seconds;
  const Provenance* provenance;
  ScoresByName validation;
  ScoresByName test;
};

// A cell of the matrix without its seed.
struct Configuration {
  std::string dataset;
  std::string model;
  std::string sampler;
  Params params;                             // with the data's content as dataset.digest
  std::vector<RunRecord> runs;               // by seed
  std::map<std::string, size_t> unfinished;  // how many runs have each other status
  std::string error;                         // of the first run that failed

  // A model that does not train.
  bool is_control() const { return sampler == "none"; }
  const std::string& label() const { return is_control() ? model : sampler; }
  // Empty if there is no such key.
  std::string param(const std::string& key) const;
  const RunRecord* run_with_seed(int64_t seed) const;
};

// Of the runs that have this metric.
std::vector<double> scores_of(const Configuration& setting, ScoresByName RunRecord::*split,
                              const std::string& metric);

}  // namespace antipode::host::report

// What a database holds about one experiment.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/report/configuration.hpp"

namespace antipode::host::report {

struct DataCounts {
  int64_t users, items, train_pairs, validation_pairs, test_pairs, cold_users, cold_pairs;
};

struct ExperimentRecord {
  std::string name;
  std::string baseline;
  std::vector<std::string> metrics;
  std::string file_name;
  std::string file_text;
  std::set<std::string> overrides;  // of each call whose cells are shown
  std::string first_started;
  std::string last_finished;
  std::map<std::string, DataCounts> data;  // by digest
  std::vector<Configuration> settings;     // in the file's order
};

struct CurveSample {
  int64_t epoch;
  double steps;
  double seconds;  // with a cold preparation
  double value;
};
using Curve = std::vector<CurveSample>;

// One consistent view, though a `run` may be writing. Curves are read only when asked for.
class Records {
 public:
  // With no name, the experiment that was run last. Throws InputError, which lists what exists.
  Records(const std::filesystem::path& database, const std::optional<std::string>& name);
  ~Records();

  const ExperimentRecord& experiment() const { return experiment_; }
  const std::vector<std::string>& experiment_names() const { return names_; }

  Curve curve(const RunRecord& run, const std::string& split, const std::string& metric) const;
  // The `train` scores at the chosen epoch.
  ScoresByName diagnostics(const RunRecord& run) const;
  // A test metric by "GROUPING BUCKET".
  ScoresByName breakdown(const RunRecord& run, const std::string& metric) const;

 private:
  void read_experiment_row(const std::string& name);
  void read_settings();
  void read_scores();

  struct Connection;
  std::unique_ptr<Connection> connection_;
  std::vector<std::string> names_;
  std::map<std::string, Provenance> provenances_;
  ExperimentRecord experiment_;
};

}  // namespace antipode::host::report

// What a database holds about one variant of an experiment.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "host/report/configuration.hpp"
#include "host/store/variants.hpp"

namespace antipode::host::report {

struct DataCounts {
  int64_t users, items, train_pairs, validation_pairs, test_pairs, cold_users, cold_pairs;
  std::string protocol;
};

struct ExperimentRecord : Variant {
  std::string first_started;
  std::string last_finished;
  std::map<std::string, DataCounts> data;  // by digest; of the first split, where there are several
  std::vector<Configuration> settings;     // in the file's order
  // Release 0.1.0 measured no CPU seconds, and the two kinds must not be compared.
  bool has_cpu_seconds = true;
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
  // With no `cells`, those that the views show. The database outlives this object.
  Records(SQLite::Database& database, const Variant& variant,
          const std::optional<std::vector<CellKey>>& cells, const OutOfDate& out_of_date);

  const ExperimentRecord& experiment() const { return experiment_; }

  Curve curve(const RunRecord& run, const std::string& split, const std::string& metric) const;
  // The `train` scores at the chosen epoch.
  ScoresByName diagnostics(const RunRecord& run) const;
  // A test metric by "GROUPING BUCKET".
  ScoresByName breakdown(const RunRecord& run, const std::string& metric) const;

 private:
  void read_cells(const std::vector<CellKey>& cells, const OutOfDate& out_of_date);
  RunRecord finished_run(SQLite::Statement& row, const CellKey& cell);
  void read_scores();

  SQLite::Database& database_;
  SQLite::Transaction snapshot_{database_};
  mutable SQLite::Statement curve_;
  mutable SQLite::Statement diagnostics_;
  mutable SQLite::Statement breakdown_;
  std::map<std::string, Provenance> provenances_;
  ExperimentRecord experiment_;
};

}  // namespace antipode::host::report

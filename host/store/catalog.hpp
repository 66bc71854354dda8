// Which cells each experiment has, and to which runs they link.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/experiment/plan.hpp"
#include "host/store/database.hpp"

namespace antipode::host {

// All that planning depends on.
struct Origin {
  ExperimentSource source;
  std::vector<std::string> plugin_folders;  // absolute, besides those next to the executable
};

struct DataFacts {
  std::string digest;  // empty if the data set's plugin crashed
  uint64_t users = 0;
  uint64_t items = 0;
  uint64_t train_pairs = 0;
  uint64_t validation_pairs = 0;
  uint64_t test_pairs = 0;
  uint64_t validation_cold_users = 0;
  uint64_t validation_cold_pairs = 0;
  uint64_t cold_users = 0;
  uint64_t cold_pairs = 0;
};

// A plan whose data has been read, so that each cell's run is known.
struct Matrix {
  Plan plan;
  std::vector<std::string> plugin_folders;
  std::map<size_t, DataFacts> data;     // by Cell::data
  std::vector<std::string> identities;  // for each of plan.cells
};

// The calls whose cells the views show, oldest first: one for each list of --set values.
std::vector<Origin> shown_origins(SQLite::Database& database, const std::string& experiment);

// Makes the views show the cells of `matrix`, and those that they show already and that `earlier`
// still has. Returns how many finished cells they show no longer. Call it in a transaction.
size_t record_matrix(SQLite::Database& database, const Matrix& matrix,
                     const std::vector<Matrix>& earlier);

struct StoredRun {
  std::string identity;
  std::string status;
  std::string data_digest;
  std::string plugins;  // as plugin_digests gives them
  uint64_t seed;
  std::set<std::string> params;  // of each cell that has linked to it
  Origin origin;
};

// Throws InputError unless exactly one run's id starts with `prefix`.
StoredRun find_run(SQLite::Database& database, const std::string& prefix);

// The data set's plugin, the model, the sampler, and the plugins that their parameters name.
std::vector<const Plugin*> plugins_of(const Plan& plan, const Cell& cell);

// JSON: the hash of the binary of each of those, by "kind/name".
std::string plugin_digests(const Plan& plan, const Cell& cell);

}  // namespace antipode::host

#pragma once

#include <string>
#include "host/experiment/specification.hpp"
#include "host/store/run_table.hpp"

namespace antipode::host {

struct StoredRun {
  std::string identity;
  std::string dataset;  // its label
  std::string data_digest;
  RunState state;
  Specification specification;
};

// Throws InputError unless exactly one run's id starts with `prefix`.
StoredRun find_run(SQLite::Database& database, const std::string& prefix);

// From a row of the table `inputs`.
Inputs parse_inputs(const std::string& content);

}  // namespace antipode::host

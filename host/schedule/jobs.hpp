#pragma once

#include <string>
#include <vector>

#include "host/store/catalog.hpp"
#include "host/store/ledger.hpp"

namespace antipode::host {

// A run that the database lacks, or that lacks a metric.
struct Job {
  size_t cell;     // the first that links to it
  RunState found;  // when the call began
};

bool is_complete(const RunState& state, const RunSpec& spec);

// In the matrix's order.
std::vector<Job> missing_jobs(SQLite::Database& database, const Matrix& matrix);

// For each cell: "lastfm lightgcn RNS model.layers=2", without the seed.
std::vector<std::string> configuration_names(const Plan& plan);

}  // namespace antipode::host

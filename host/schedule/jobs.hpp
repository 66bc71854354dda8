#pragma once

#include <string>
#include <vector>
#include "host/experiment/run_list.hpp"
#include "host/store/run_table.hpp"

namespace antipode::host {

// A run that the database lacks, or that lacks a metric.
struct Job {
  size_t cell;     // the first that links to it
  RunState found;  // when the call began
};

bool is_complete(const RunState& state, const std::vector<std::string>& metrics);

struct Jobs {
  std::vector<Job> missing;  // in the list's order
  size_t runs = 0;
  size_t of_other_builds = 0;  // finished runs that other binaries of their plugins have computed
};

Jobs find_jobs(SQLite::Database& database, const RunList& list);

// Throws InputError if a missing run's model declares more memory than this.
void check_memory(const RunList& list, const Jobs& jobs, double bytes);

// How many runs there are and how many are to do: in all, and for each configuration too.
std::string tally_text(const RunList& list, const Jobs& jobs);
std::string preview_text(const RunList& list, const Jobs& jobs);

}  // namespace antipode::host

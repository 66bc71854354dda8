// What has become of each run.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "host/experiment/specification.hpp"
#include "host/store/database.hpp"
#include "host/train/run_end.hpp"

namespace antipode::host {

struct RunState {
  Status status = Status::missing;
  std::string finished_at;
  std::string binaries;  // as the column `plugins` has them
  std::vector<Score> scores;

  bool has(const std::string& metric) const {
    return std::ranges::count(scores, metric, &Score::metric) > 0;
  }
};

struct Machine {
  std::string version;
  std::string host;
  std::string cpu;
  std::string instruction_set;
};

// The caller holds a transaction around the calls that write.
class RunTable {
 public:
  using Time = std::chrono::system_clock::time_point;

  explicit RunTable(SQLite::Database& database) : database_(database) {}

  RunState state(const std::string& identity);
  // A run that is done stays so, unless it is cleared first.
  void clear(const std::string& identity);
  void start(const std::string& identity, const Machine& machine, const Inputs& inputs, Time time);
  void end(const std::string& identity, const RunEnd& end, Time time);

 private:
  SQLite::Statement& prepared(const char* sql);
  int64_t series(const std::string& split, const std::string& metric);
  void add_results(int64_t run, const Outcome& outcome);
  void add_curve(int64_t run, const Outcome& outcome);

  SQLite::Database& database_;
  std::map<const char*, SQLite::Statement> statements_;
  std::map<std::string, std::map<std::string, int64_t>> series_;
};

}  // namespace antipode::host

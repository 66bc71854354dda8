// What has become of each run.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>

#include "host/store/database.hpp"
#include "host/train/outcome.hpp"

namespace antipode::host {

struct RunState {
  std::string status = "missing";
  std::string finished_at;
  std::set<std::string> metrics;  // that it has results for
};

struct Machine {
  std::string version;
  std::string host;
  std::string cpu;
  std::string instruction_set;
};

struct RunEnd {
  std::string status;  // done, failed or interrupted
  std::string error = {};
  Outcome outcome = {};
  double wall_s = 0;
  double peak_rss_mb = 0;
  uint32_t threads = 0;
  std::string log = {};
};

// The caller holds a transaction around the calls that write.
class Ledger {
 public:
  using Time = std::chrono::system_clock::time_point;

  explicit Ledger(SQLite::Database& database) : database_(database) {}

  RunState state(const std::string& identity);
  void start(const std::string& identity, const Machine& machine, Time time);
  void end(const std::string& identity, const RunEnd& end, Time time);

 private:
  SQLite::Statement& prepared(const char* sql);
  int64_t series(const std::string& split, const std::string& metric);
  void add_results(int64_t run, const Outcome& outcome);
  void add_curve(int64_t run, const std::vector<CurvePoint>& curve);

  SQLite::Database& database_;
  std::map<const char*, SQLite::Statement> statements_;
  std::map<std::string, std::map<std::string, int64_t>> series_;
};

}  // namespace antipode::host

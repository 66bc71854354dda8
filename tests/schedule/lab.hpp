#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/sandbox.hpp"

namespace antipode::test {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

inline const std::string wayward = "[[sampler]]\nplugin = 'wayward'\n";
inline const std::string uniform = "[[sampler]]\nplugin = 'uniform'\n";

// A sandbox with the faulty plugins, a small data set, and a way to look into its databases.
class Lab : public Sandbox {
 public:
  Lab();

  // Writes e.toml: six epochs of three steps. `top` goes before the tables, and `tables` after.
  void experiment(const std::string& top, const std::string& tables) const;

  // `antipode run e.toml`. The first expects exit status 0.
  Finished run(const Words& options = {}) const;
  Finished try_run(Words options = {}) const;

  // A line for each row, with | between the columns.
  std::string rows(const std::string& sql, const std::string& database = "results.db") const;
  void change(const std::string& sql) const;
  // Every bit that the shown runs found, with their weights, and nothing that varies by machine.
  std::string findings(const std::string& database = "results.db") const;
  // The wayward sampler's trace: how many lines start with this.
  size_t traced(const std::string& event) const;
};

// The executable, in a process group of its own.
class Background {
 public:
  Background(const Lab& lab, const Words& arguments);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  pid_t process() const { return process_; }
  // Waits for all of the group. The exit status, or 128 plus the signal.
  int wait();

 private:
  pid_t process_;
};

// Whether the condition comes to hold within two minutes.
bool eventually(const std::function<bool()>& condition, int pause_ms = 5);

}  // namespace antipode::test

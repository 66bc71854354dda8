#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/experiment/plan.hpp"
#include "host/plugins/runtime.hpp"

namespace antipode::host {

struct CheckRequest {
  std::filesystem::path library;
  std::vector<std::string> settings;           // each KEY=VALUE
  std::vector<std::filesystem::path> folders;  // where its partners and proposals are
  double timeout = 0;                          // for each check, in seconds

  void serialize(auto& archive) { archive(library, settings, folders, timeout); }
};

// The plugin under test, planned into one run with partners of the other kinds.
class Subject {
 public:
  explicit Subject(const CheckRequest& request);

  const Plugin& plugin() const { return registry_.plugins().front(); }
  const RunSpec& run() const { return plan_.cells.front().run; }
  const PlannedData& data() const { return plan_.data.front(); }
  // False for a data set that parses files, unless the settings name one.
  bool has_data() const { return has_data_; }

 private:
  Registry registry_;
  bool has_data_ = true;
  Plan plan_;
};

// Each user prefers one of four communities, and the first items of each are popular.
Dataset planted_dataset();
// Nearly every user lacks a single item, and one lacks none.
Dataset saturated_dataset();

// It leaves nothing in the user's cache.
struct CheckRuntime : Runtime {
  explicit CheckRuntime(uint32_t threads) : Runtime(threads) { limits.cache_bytes = 0; }
};

}  // namespace antipode::host

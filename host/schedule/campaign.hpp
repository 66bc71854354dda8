#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/schedule/scheduler.hpp"

namespace antipode::host {

// The folders that `--plugins` and ANTIPODE_PLUGINS name, as a database keeps them.
std::vector<std::string> own_plugin_folders(const std::vector<std::string>& given);

// The plugins of those folders that exist, and of the usual ones.
Registry registry_over(const std::vector<std::string>& folders);

// An experiment file on its way into a database.
class Campaign {
 public:
  // Reads all the data of the plan's cells. Throws InputError.
  Campaign(Plan plan, std::vector<std::string> plugin_folders, const Capacity& capacity);

  const Matrix& matrix() const { return matrix_; }

  // Says what the data sets hold, with their cold pairs.
  void describe_data();

  // For each configuration and in all, how many runs there are and how many are to do.
  std::string preview(const std::vector<Job>& jobs) const;
  std::string tally(const std::vector<Job>& jobs) const;

  // Makes the views show this matrix. The cells that earlier calls added with other --set values
  // are planned again, with today's file, plugins and data, so that none of them is stale.
  void record(SQLite::Database& database);

  // Returns how many of the jobs are not done.
  size_t run(SQLite::Database& database, const std::vector<Job>& jobs, const WorkerOptions& worker);

 private:
  std::optional<Matrix> plan_again(const Origin& origin);

  Capacity capacity_;
  Console console_;
  DataShelf shelf_;
  Matrix matrix_;
  std::map<std::vector<std::string>, Registry> registries_;
};

}  // namespace antipode::host

#pragma once

#include <filesystem>
#include <vector>
#include "host/artifacts/input_copies.hpp"
#include "host/schedule/jobs.hpp"
#include "host/store/record_cells.hpp"
#include "host/worker/datasets.hpp"

namespace antipode::host {

// What one call of `run` or `submit` is to do.
class PlannedCall {
 public:
  // Reads all the data of the plan's cells. Throws InputError.
  PlannedCall(Plan plan, const std::vector<std::filesystem::path>& plugin_folders,
              const std::filesystem::path& database, uint32_t threads);

  const RunList& list() const { return list_; }
  Console& console() { return console_; }
  Datasets& datasets() { return datasets_; }

  // Says what the data sets hold, with their cold pairs.
  void describe_data();

  // What the database lacks. It changes nothing.
  Jobs preview(SQLite::Database& database);

  // Copies the plugins and files, and makes the views show the call's cells.
  RecordedCells record(SQLite::Database& database);

 private:
  void copy_inputs(const InputCopies& copies);

  Plan plan_;
  Console console_;
  Datasets datasets_;
  RunList list_;
};

}  // namespace antipode::host

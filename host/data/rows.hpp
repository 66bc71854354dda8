// The first step: a plugin's records become numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "host/data/id_table.hpp"
#include "host/data/spec.hpp"
#include "host/plugins/instance.hpp"

namespace antipode::host {

struct ExampleRow {
  std::string user;
  std::string item;
  double rating;  // NaN for none
  double time;
};

// What was read from one file.
struct FileSummary {
  std::string name;
  uint64_t rows = 0;
  uint64_t below_min_rating = 0;
  uint64_t duplicates = 0;
  uint64_t overlap = 0;  // pairs that stay in an earlier part instead
  std::vector<ExampleRow> first_rows;
};

// The rows that pass `min_rating`, in the file's order and in the id tables' numbers.
struct Rows {
  std::vector<uint32_t> users;
  std::vector<uint32_t> items;
  std::vector<double> times;  // of those that have one, if they were asked for
  FileSummary summary;
};

// Reads a data set's files into one pair of id tables. All faults throw InputError.
class RowReader {
 public:
  RowReader(const DatasetSpec& spec, const Runtime& runtime);

  // `path` is empty for a plugin that generates its records.
  Rows read(const std::filesystem::path& path, bool with_times);

  const IdTable& users() const { return users_; }
  const IdTable& items() const { return items_; }

 private:
  void add(const antipode_record& record, bool with_times, Rows& rows);
  void number_waiting_rows(Rows& rows);

  const DatasetSpec& spec_;
  const Runtime& runtime_;
  IdTable users_;
  IdTable items_;
  // A few rows wait for their numbers, while the tables' memory is fetched for them.
  Ids waiting_users_;
  Ids waiting_items_;
  std::vector<uint8_t> waiting_kept_;
};

}  // namespace antipode::host

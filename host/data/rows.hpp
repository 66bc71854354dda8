// The first step: a plugin's records become numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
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

// What was read from one file, or from several as one.
struct FileSummary {
  std::string name;
  std::vector<std::string> sources;  // each file's own name
  uint64_t rows = 0;
  // The rows that gave no pair, by the first reason that applied.
  uint64_t unmatched = 0;  // by `where`
  uint64_t anonymous = 0;
  uint64_t below_min_rating = 0;
  uint64_t labelled_no = 0;
  uint64_t duplicates = 0;
  uint64_t overlap = 0;  // pairs that stay in an earlier part instead
  std::vector<ExampleRow> first_rows;

  uint64_t records() const { return rows - unmatched - anonymous; }
  uint64_t dislikes() const { return below_min_rating + labelled_no; }
};

// In the id tables' numbers.
struct RowList {
  std::vector<uint32_t> users;
  std::vector<uint32_t> items;
  std::vector<double> times;  // NaN for none; empty unless they were asked for
};

// How many rows of one file have each rating.
struct RatingsSeen {
  std::string source;
  uint64_t ones = 0;
  uint64_t zeros = 0;
  uint64_t minus_ones = 0;
  uint64_t others = 0;
  std::optional<ExampleRow> first_negative;
  std::optional<ExampleRow> first_unrated;
};

struct Rows {
  RowList liked;
  // With `min_rating`, the rows below it if dislikes were asked for. Without, those rated 0 or
  // less, until `settle_labels` has told what that means.
  RowList disliked;
  std::vector<RatingsSeen> ratings;  // of each file that was read; all 0 with `min_rating`
  FileSummary summary;
};

// What the times of a file are read for.
enum class TimeUse { none, kept, kept_and_checked };

// Reads a data set's files into one pair of id tables. All faults throw InputError.
class RowReader {
 public:
  // Unless `strict`, it reads as version 0.1 did: each file by itself, and with ratings that say
  // nothing unless `min_rating` is set.
  RowReader(const DatasetSpec& spec, bool strict, const Runtime& runtime);

  // Reads the files as one. A plugin that generates its records gets one empty path.
  Rows read(const std::vector<std::filesystem::path>& paths, TimeUse times);

  const IdTable& users() const { return users_; }
  const IdTable& items() const { return items_; }

 private:
  enum class Verdict : uint8_t { liked, disliked, dropped };

  void read_file(const Instance& plugin, const std::filesystem::path& path, Rows& rows);
  antipode_error call(const Instance& plugin, const antipode_reader* bytes,
                      const antipode_record_sink& sink, FileSummary& summary) const;
  void add(const antipode_record& record, Rows& rows);
  Verdict judge(const antipode_record& record, Rows& rows) const;
  void number_waiting_rows(Rows& rows);
  [[noreturn]] void refuse_record(std::string_view fault) const;

  const DatasetSpec& spec_;
  bool strict_;
  const Runtime& runtime_;
  std::optional<Instance> plugin_;  // that read the last file
  IdTable users_;
  IdTable items_;
  uint64_t records_ = 0;  // of all files
  // Of the file being read.
  std::string file_name_;
  uint64_t file_records_ = 0;
  TimeUse times_ = TimeUse::none;
  // A few rows wait for their numbers, while the tables' memory is fetched for them.
  Ids waiting_users_;
  Ids waiting_items_;
  std::vector<Verdict> waiting_verdicts_;
};

}  // namespace antipode::host

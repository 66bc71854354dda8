// What an experiment file says about a data set.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/plugins/plugin.hpp"

namespace antipode::host {

struct DatasetSpec {
  Configured reader;
  std::string preset;  // if set, the paths are the preset's files, downloaded where missing
  // Absolute. Either `path`, or `files`, or `train` with `test` and perhaps `validation`; none for
  // a plugin that generates its records.
  std::filesystem::path path;
  std::vector<std::filesystem::path> files;  // read as one, in this order
  std::filesystem::path train;
  std::filesystem::path validation;
  std::filesystem::path test;
  std::string
      member;  // the file to read inside `path` or each of `files`, where those are archives

  // These two need a reader that has ANTIPODE_SELECT.
  std::map<std::string, std::vector<std::string>> where;  // for each column, the values to keep
  bool drop_anonymous = false;

  bool time_by_row = false;  // a record's time is its place among all that are read
  std::optional<double> min_rating;
  uint32_t core = 0;
  std::optional<uint32_t> user_core;  // in place of `core`
  std::optional<uint32_t> item_core;

  // Whether to fill these members of the Dataset.
  bool with_dislikes = false;
  bool with_times = false;
};

enum class SplitMethod { random, temporal, leave_one_out, global_time };

struct SplitSpec {
  SplitMethod method = SplitMethod::random;
  double test = 0.2;        // where the data set brings no test file
  double validation = 0.1;  // of the training part, where it brings no validation file
  uint64_t seed = 0;
  // For global_time, in place of the shares: the time at which the part begins.
  std::optional<double> test_from = {};
  std::optional<double> validation_from = {};
  bool pool = false;  // joins given files, to split them anew

  // Each `repeat` is another seeded split. With `folds` of 2 or more in place of `test`, the test
  // sets of one repeat's folds partition the pairs of the users who have more than one.
  uint32_t repeats = 1;
  uint32_t folds = 0;
  uint32_t repeat = 0;
  uint32_t fold = 0;

  // 1 gives the digests of version 0.1, whose stored runs need them.
  uint32_t rules = 2;
};

// Whether that part is a file of its own, which the split leaves as it is.
inline bool has_given_test(const DatasetSpec& spec, const SplitSpec& split) {
  return !spec.test.empty() && !split.pool;
}
inline bool has_given_validation(const DatasetSpec& spec, const SplitSpec& split) {
  return !spec.validation.empty() && !split.pool;
}

// Whether validation pairs are split off.
inline bool cuts_validation(const DatasetSpec& spec, const SplitSpec& split) {
  return !has_given_validation(spec, split) &&
         (split.validation > 0 ||
          (split.method == SplitMethod::global_time && split.validation_from));
}

}  // namespace antipode::host

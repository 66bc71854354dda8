// What an experiment file says about a data set.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "host/plugins/plugin.hpp"

namespace antipode::host {

struct DatasetSpec {
  Configured reader;
  std::string preset;  // if set, the paths are the preset's files, downloaded where missing
  // Absolute. Either `path`, or `train` with `test` and perhaps `validation`; none for a plugin
  // that generates its records.
  std::filesystem::path path;
  std::filesystem::path train;
  std::filesystem::path validation;
  std::filesystem::path test;
  std::string member;  // the file to read inside `path`, where that is an archive
  std::optional<double> min_rating;
  uint32_t core = 0;
};

enum class SplitMethod { random, temporal, leave_one_out };

struct SplitSpec {
  SplitMethod method = SplitMethod::random;
  double test = 0.2;        // where the data set brings no test file
  double validation = 0.1;  // of the training part, where it brings no validation file
  uint64_t seed = 0;
};

}  // namespace antipode::host

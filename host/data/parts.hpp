#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/data/dataset.hpp"
#include "host/data/id_table.hpp"
#include "host/data/rows.hpp"
#include "host/data/spec.hpp"
#include "host/plugins/runtime.hpp"

namespace antipode::host {

// What is left of the main (or training) file after a step of cleaning.
struct CleaningStep {
  std::string name;
  uint64_t users;
  uint64_t items;
  uint64_t pairs;
};

// A cleaned and split data set, numbered over every id that its files hold. Unlike a Dataset, it
// still has the cold pairs.
struct Parts {
  Ids user_ids;  // by length, then by bytes
  Ids item_ids;
  Lists train;
  Lists validation;
  Lists test;
  std::vector<FileSummary> files;
  std::vector<CleaningStep> steps;
  std::string protocol;
  // The users for whom the seed chose among pairs of equal time.
  uint64_t validation_ties = 0;
  uint64_t test_ties = 0;
  // The users with no pair before a cut for all, and their pairs, which are in no part.
  uint64_t unscored_users = 0;
  uint64_t unscored_pairs = 0;
  // These are empty unless the DatasetSpec asks for them.
  Lists dislikes;
  std::vector<double> train_times;
};

// Reads, cleans and splits. Throws InputError.
Parts load_parts(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime);

}  // namespace antipode::host

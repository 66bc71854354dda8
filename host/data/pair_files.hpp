#pragma once

#include <optional>

#include "host/data/pairs.hpp"
#include "host/data/parts.hpp"

namespace antipode::host {

// The files of a data set, each as distinct pairs in one numbering. No pair is in two of the first
// three.
struct PairFiles {
  Pairs main;
  std::optional<Pairs> validation;
  std::optional<Pairs> test;
  Pairs dislikes;  // of the main file alone, if they were asked for; no time counts as the latest
  bool by_time = false;  // whether the split goes by the main file's times
};

// Also fills in the ids and the files of `parts`, and its first step. Throws InputError.
PairFiles read_files(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime,
                     Parts& parts);

}  // namespace antipode::host

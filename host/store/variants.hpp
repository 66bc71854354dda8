#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>
#include "host/experiment/specification.hpp"
#include "host/store/database.hpp"

namespace antipode::host {

// An experiment with one list of --set values.
struct Variant {
  int64_t id = 0;
  std::string name;                    // the experiment's
  int64_t number = 0;                  // 0 for the plain file
  std::vector<std::string> overrides;  // without those of `seeds`
  // Of its latest call.
  std::string baseline;
  std::vector<std::string> metrics;
  std::filesystem::path path;
  std::string text;

  // "variant 2: train.epochs=1, model.dim=8".
  std::string description() const;
};

// Of one experiment or of all, in the order in which they came. Throws InputError for an unknown
// one.
std::vector<Variant> variants_of(SQLite::Database& database,
                                 const std::optional<std::string>& experiment);

// What is left out is that of the last call. Throws InputError, which lists what exists.
Variant find_variant(SQLite::Database& database, const std::optional<std::string>& experiment,
                     std::optional<int64_t> number);

std::vector<std::string> experiment_names(SQLite::Database& database);

// A row of the table `cell`.
struct CellKey {
  int64_t configuration;
  Replicate replicate;
  int64_t run;
};

// Those that the views show, in their order.
std::vector<CellKey> current_cells(SQLite::Database& database, const Variant& variant);

// What has changed since cells were planned, by the key of their inputs and their run's data
// digest.
using OutOfDate = std::map<std::pair<std::string, std::string>, std::set<std::string>>;

// From the columns repeat, fold and seed, which start at `first`.
Replicate replicate_at(SQLite::Statement& row, int first);

}  // namespace antipode::host

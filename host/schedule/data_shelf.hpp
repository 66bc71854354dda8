#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/store/catalog.hpp"
#include "host/text/console.hpp"

namespace antipode::host {

// The data sets of one call. Each is read once, in a process of its own, so that a plugin's crash
// or threads stay there.
class DataShelf {
 public:
  DataShelf(Console& console, uint32_t threads) : console_(console), threads_(threads) {}

  struct Entry {
    PlannedData data;
    double timeout;
    DataFacts facts = {};
    std::string failure = {};  // how its plugin died
    std::string log = {};
    std::string packed = {};  // empty if there was no room to keep it
  };

  // The data of one of the plan's cells. Throws InputError for a file that is missing or wrong.
  const Entry& entry(const Plan& plan, const Cell& cell);

  // Valid until the next call. Workers that are forked meanwhile share its memory.
  const Dataset& dataset(const Entry& entry);

 private:
  void read(Entry& entry);

  Console& console_;
  uint32_t threads_;
  std::map<std::string, Entry> entries_;
  size_t kept_bytes_ = 0;
  const Entry* unpacked_entry_ = nullptr;
  Dataset unpacked_;
};

// Reads the data that the plan's cells use, and works out their runs' identities.
Matrix make_matrix(Plan plan, std::vector<std::string> plugin_folders, DataShelf& shelf);

}  // namespace antipode::host

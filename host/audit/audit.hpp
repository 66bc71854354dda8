// What `antipode data` tells about a data set.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "host/data/parts.hpp"

namespace antipode::host {

inline constexpr std::array<unsigned, 7> degree_percentiles{0, 25, 50, 75, 90, 99, 100};
using DegreeQuantiles = std::array<uint32_t, degree_percentiles.size()>;

struct PartAudit {
  const char* name;
  uint64_t pairs = 0;
  uint64_t users = 0;
  uint64_t items = 0;
  // With no training pair, and the pairs that have such a user or item.
  uint64_t cold_users = 0;
  uint64_t cold_items = 0;
  uint64_t cold_pairs = 0;
  uint64_t tied_users = 0;  // for whom the seed chose among pairs of equal time
};

struct Audit {
  std::string label;
  std::string settings;  // JSON, with the keys dataset and split
  std::vector<FileSummary> files;
  std::vector<CleaningStep> steps;
  std::array<PartAudit, 3> parts;  // train, validation and test
  std::string protocol;
  // With no pair before a cut for all users, and so in no part.
  uint64_t unscored_users = 0;
  uint64_t unscored_pairs = 0;
  // Of the three parts together.
  uint64_t users = 0;
  uint64_t items = 0;
  uint64_t pairs = 0;
  DegreeQuantiles user_degrees{};
  DegreeQuantiles item_degrees{};
  // Of the training graph; the size counts users and items.
  uint64_t components = 0;
  uint64_t largest_component = 0;
  std::string digest;

  double density() const {
    return static_cast<double>(pairs) / static_cast<double>(users) / static_cast<double>(items);
  }
};

// All but the label and settings.
Audit audit_parts(const Parts& parts);

// Audit::settings, from the `params` of a cell that uses the data set.
std::string audited_settings(const std::string& params, const SplitSpec& split);

std::string audit_text(const Audit& audit);
std::string audits_json(const std::vector<Audit>& audits);

// Says which split an exported folder holds.
std::string manifest_json(const Audit& audit, const std::vector<std::string>& notes);

}  // namespace antipode::host

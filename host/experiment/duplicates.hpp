#pragma once

#include <fmt/core.h>

#include <map>
#include <string>

#include "host/experiment/experiment.hpp"

namespace antipode::host {

// Remembers which table gave each set of labels and settings.
class Duplicates {
 public:
  // False if the same table gave it before, along an axis that has no effect here. Two tables that
  // give the same are refused.
  bool is_new(const std::string& settings, const PluginTable& source) {
    const auto [first, added] = sources_.try_emplace({source.label, settings}, &source);
    if (first->second != &source) {
      source.table.place.refuse(fmt::format(
          "{} '{}' repeats the label and settings of the one at {}: change or remove one",
          source.table.key, source.label, first->second->table.place.text()));
    }
    return added;
  }

 private:
  std::map<std::pair<std::string, std::string>, const PluginTable*> sources_;
};

}  // namespace antipode::host

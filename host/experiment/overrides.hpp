#pragma once

#include <string>

#include "host/experiment/document.hpp"
#include "host/plugins/registry.hpp"

namespace antipode::host {

// Carries out one --set KEY=VALUE. The value is checked later, with the rest of the file.
void apply_override(Entry& file, const std::string& assignment, const Registry& registry);

bool sets_seeds(const std::string& assignment);

// A shell drops quotes, so a word that is no TOML value is text, also within a list or table.
std::optional<Entry> parse_loosely(std::string_view text, const std::string& key,
                                   const Place& place);

}  // namespace antipode::host

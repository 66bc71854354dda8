#include "host/experiment/tables.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/experiment/checked_value.hpp"

namespace antipode::host {

void check_is_table(const Entry& entry) {
  if (entry.form != Entry::Form::table) {
    entry.place.refuse(
        fmt::format("'{}' must be a table of keys, not {}", entry.key, entry.shown()));
  }
}

const char* naming_key(const Entry& table) {
  return table.find("preset") != nullptr ? "preset" : "plugin";
}

std::string table_label(const Entry& table) {
  const Entry* label = table.find("label");
  if (label == nullptr) label = table.find(naming_key(table));
  return label == nullptr ? "" : checked_name(*label);
}

std::vector<Entry> plugin_tables(const Entry& entry) {
  constexpr size_t max_names = 100;
  std::vector<Entry> tables;
  for (const Entry& table : checked_elements(entry)) {
    check_is_table(table);
    const Entry* names = table.find(naming_key(table));
    if (names == nullptr) {
      tables.push_back(table);
      continue;
    }
    if (names->elements().size() > max_names) {
      names->place.refuse(fmt::format("'{}' lists over {} names", names->key, max_names));
    }
    for (const Entry& name : checked_elements(*names)) {
      checked_name(name);
      tables.emplace_back(table).set(name);
    }
  }
  return tables;
}

std::vector<Entry> proposal_tables(Entry entry) {
  for (Entry& element : entry.elements()) {
    if (element.as<std::string>() == nullptr) continue;
    Entry name = std::exchange(element, {element.key, element.place});
    name.key = "plugin";
    element.set(std::move(name));
  }
  return plugin_tables(entry);
}

Entry default_proposal(const antipode_parameter& parameter, const Place& place) {
  return {parameter.name, place, Entry::Form::scalar, default_value(parameter)};
}

}  // namespace antipode::host

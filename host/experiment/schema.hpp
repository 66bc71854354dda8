// The keys that each table of an experiment file takes.
#pragma once

#include <string>
#include <vector>

#include "host/experiment/document.hpp"
#include "host/plugins/registry.hpp"

namespace antipode::host {

struct Schema {
  std::string owner;                               // for messages: "[train]", "model 'lightgcn'"
  std::vector<std::string> fixed_keys;             // never axes
  std::vector<antipode_parameter> host_keys = {};  // their defaults are those of the specs
  const Plugin* plugin = nullptr;

  // A key of the host or a parameter of the plugin.
  const antipode_parameter* declared(std::string_view name) const;
  std::vector<std::string> names() const;
  void check_keys(const Entry& table) const;
};

Schema file_schema();

// Of a [[dataset]], [[model]] or [[sampler]] table with one plugin or preset.
Schema table_schema(const Entry& table, Kind kind, const Registry& registry);
// Of a table that changes some of a plugin's parameters, and so fills in no defaults.
Schema parameters_schema(const Plugin& plugin);
// Of the table that a SAMPLER parameter holds.
Schema proposal_schema(const Entry& table, const Registry& registry);

// Says why `key` is none of `valid`, and what may have been meant.
std::string unknown_key(std::string_view owner, const std::string& key,
                        const std::vector<std::string>& valid);

}  // namespace antipode::host

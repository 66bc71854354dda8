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
  // Of a model that takes a loss: the keys of all losses. Each is checked once its loss is known.
  std::vector<const antipode_parameter*> loss_keys = {};

  // A key of the host or a parameter of the plugin.
  const antipode_parameter* declared(std::string_view name) const;
  const antipode_parameter* of_a_loss(std::string_view name) const;
  std::vector<std::string> names() const;
  void check_keys(const Entry& table) const;
};

Schema file_schema();

// The plugin of this kind that the entry's text names.
const Plugin& plugin_named(const Entry& name, Kind kind, const Registry& registry);

// Of a [[dataset]], [[model]] or [[sampler]] table with one plugin or preset.
Schema table_schema(const Entry& table, Kind kind, const Registry& registry);
// Of a table that changes some of a plugin's parameters, and so fills in no defaults.
Schema parameters_schema(const Plugin& plugin, const Registry& registry);
// Of a plugin's own parameters.
Schema plugin_schema(const Plugin& plugin);
// Of the table that a SAMPLER parameter holds.
Schema proposal_schema(const Entry& table, const Registry& registry);

// Says why `key` is none of `valid`, and what may have been meant.
std::string unknown_key(std::string_view owner, const std::string& key,
                        const std::vector<std::string>& valid);

}  // namespace antipode::host

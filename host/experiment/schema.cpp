#include "host/experiment/schema.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "antipode/parameter.hpp"
#include "host/experiment/checked_value.hpp"
#include "host/experiment/data_keys.hpp"
#include "host/experiment/datasets.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/experiment/suggestion.hpp"
#include "host/experiment/tables.hpp"

namespace antipode::host {
namespace {

const Plugin& named_plugin(const Entry& table, Kind kind, const Registry& registry) {
  std::vector<std::string> names;
  std::vector<const Plugin*> plugins;
  for (const Plugin& plugin : registry.plugins()) {
    if (plugin.kind() != kind) continue;
    names.push_back(plugin.name());
    plugins.push_back(&plugin);
  }
  if (const Entry* name = table.find("plugin")) {
    return *plugins[checked_choice(*name, names, fmt::format("{} plugin", kind_name(kind)))];
  }
  for (const Entry& child : table.children) {
    if (is_near(child.key, "plugin"))
      child.place.refuse(unknown_key(table.key, child.key, {"plugin"}));
    if (is_near(child.key, "preset"))
      child.place.refuse(unknown_key(table.key, child.key, {"preset"}));
  }
  table.place.refuse(fmt::format("this {} needs {}a 'plugin'; {}", table.key,
                                 kind == Kind::dataset ? "a 'preset' or " : "",
                                 suggestion("", names)));
}

Schema plugin_schema(const Plugin& plugin) {
  return {fmt::format("{} '{}'", kind_name(plugin.kind()), plugin.name()), {"plugin"}, {}, &plugin};
}

}  // namespace

const antipode_parameter* Schema::declared(std::string_view name) const {
  for (const antipode_parameter& key : host_keys) {
    if (key.name == name) return &key;
  }
  if (plugin == nullptr) return nullptr;
  for (const antipode_parameter* parameter : plugin->parameters()) {
    if (parameter->name == name) return parameter;
  }
  return nullptr;
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> all = fixed_keys;
  for (const antipode_parameter& key : host_keys) all.emplace_back(key.name);
  if (plugin == nullptr) return all;
  for (const antipode_parameter* parameter : plugin->parameters()) {
    all.emplace_back(parameter->name);
  }
  return all;
}

void Schema::check_keys(const Entry& table) const {
  check_is_table(table);
  const std::vector<std::string> valid = names();
  for (const Entry& child : table.children) {
    if (std::ranges::count(valid, child.key) == 0) {
      child.place.refuse(unknown_key(owner, child.key, valid));
    }
  }
}

std::string unknown_key(std::string_view owner, const std::string& key,
                        const std::vector<std::string>& valid) {
  std::string advice = suggestion(key, valid);
  const bool misspelt = std::ranges::any_of(valid, [&](auto& name) { return is_near(key, name); });
  for (const Schema& other : {file_schema(), split_schema(), train_schema(), eval_schema()}) {
    if (!misspelt && std::ranges::count(other.names(), key) > 0) {
      advice = fmt::format("that is a key of {}", other.owner);
    }
  }
  return fmt::format("{} has no key '{}'; {}", owner, key, advice);
}

Schema file_schema() {
  return {"the top of the file",
          {"name", "seeds", "baseline", "timeout", "dataset", "split", "model", "sampler", "train",
           "eval"}};
}

Schema table_schema(const Entry& table, Kind kind, const Registry& registry) {
  const bool is_preset = kind == Kind::dataset && table.find("preset") != nullptr;
  Schema schema = is_preset ? Schema{"a dataset with a preset", {"preset"}}
                            : plugin_schema(named_plugin(table, kind, registry));
  schema.fixed_keys.emplace_back("label");
  if (kind == Kind::sampler) {
    schema.fixed_keys.insert(schema.fixed_keys.end(), {"models", "datasets", "model"});
    schema.host_keys = {negatives_key().abi()};
  } else if (kind == Kind::dataset) {
    add_dataset_keys(schema);
  }
  return schema;
}

Schema parameters_schema(const Plugin& plugin) {
  Schema schema{plugin_schema(plugin).owner, {}};
  for (const antipode_parameter* parameter : plugin.parameters())
    schema.host_keys.push_back(*parameter);
  return schema;
}

Schema proposal_schema(const Entry& table, const Registry& registry) {
  const Plugin& plugin = named_plugin(table, Kind::sampler, registry);
  if (!plugin.needs().empty()) {
    table.place_of("plugin").refuse(
        fmt::format("'{}' must be a static sampler, but '{}' needs a model's {}", table.key,
                    plugin.name(), plugin.needs().front()));
  }
  return plugin_schema(plugin);
}

}  // namespace antipode::host

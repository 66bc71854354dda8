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

std::vector<std::string> plugin_names(Kind kind, const Registry& registry) {
  std::vector<std::string> names;
  for (const Plugin& plugin : registry.plugins()) {
    if (plugin.kind() == kind) names.push_back(plugin.name());
  }
  return names;
}

const Plugin& named_plugin(const Entry& table, Kind kind, const Registry& registry) {
  if (const Entry* name = table.find("plugin")) return plugin_named(*name, kind, registry);
  for (const Entry& child : table.children) {
    if (is_near(child.key, "plugin"))
      child.place.refuse(unknown_key(table.key, child.key, {"plugin"}));
    if (is_near(child.key, "preset"))
      child.place.refuse(unknown_key(table.key, child.key, {"preset"}));
  }
  table.place.refuse(fmt::format("this {} needs {}a 'plugin'; {}", table.key,
                                 kind == Kind::dataset ? "a 'preset' or " : "",
                                 suggestion("", plugin_names(kind, registry))));
}

void add_loss_keys(const Plugin& model, const Registry& registry, Schema& schema) {
  for (const Plugin& loss : registry.plugins()) {
    if (!model.takes_loss() || loss.kind() != Kind::loss) continue;
    for (const antipode_parameter* key : loss.parameters()) {
      if (model.parameter(key->name) == nullptr && schema.of_a_loss(key->name) == nullptr)
        schema.loss_keys.push_back(key);
    }
  }
}

}  // namespace

const Plugin& plugin_named(const Entry& name, Kind kind, const Registry& registry) {
  const std::vector<std::string> names = plugin_names(kind, registry);
  return *registry.find(
      kind, names[checked_choice(name, names, fmt::format("{} plugin", kind_name(kind)))]);
}

Schema plugin_schema(const Plugin& plugin) {
  return {fmt::format("{} '{}'", kind_name(plugin.kind()), plugin.name()), {"plugin"}, {}, &plugin};
}

const antipode_parameter* Schema::declared(std::string_view name) const {
  for (const antipode_parameter& key : host_keys) {
    if (key.name == name) return &key;
  }
  return plugin == nullptr ? nullptr : plugin->parameter(name);
}

const antipode_parameter* Schema::of_a_loss(std::string_view name) const {
  const auto found = std::ranges::find(loss_keys, name, &antipode_parameter::name);
  return found == loss_keys.end() ? nullptr : *found;
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> all = fixed_keys;
  for (const antipode_parameter& key : host_keys) all.emplace_back(key.name);
  if (plugin != nullptr) {
    for (const antipode_parameter* key : plugin->parameters()) all.emplace_back(key->name);
  }
  for (const antipode_parameter* key : loss_keys) all.emplace_back(key->name);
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
  } else {
    add_loss_keys(*schema.plugin, registry, schema);
  }
  return schema;
}

Schema parameters_schema(const Plugin& plugin, const Registry& registry) {
  Schema schema{plugin_schema(plugin).owner, {}};
  for (const antipode_parameter* parameter : plugin.parameters())
    schema.host_keys.push_back(*parameter);
  add_loss_keys(plugin, registry, schema);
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

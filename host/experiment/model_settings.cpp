#include "host/experiment/model_settings.hpp"

#include <fmt/core.h>

#include "host/experiment/overrides.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {
namespace {

// A plugin's defaults for one table, as if a file had written them.
Entry declared_defaults(const Plugin& source, const std::string& table) {
  const Place place{std::make_shared<const std::string>(
      fmt::format("the defaults of {} '{}'", kind_name(source.kind()), source.name()))};
  Entry defaults{table, place};
  for (const std::string& text : source.defaults()) {
    if (!text.starts_with(table + ".")) continue;
    const size_t equals = text.find('=');
    const std::string key = text.substr(table.size() + 1, equals - table.size() - 1);
    const std::optional<Entry> value = parse_loosely(text.substr(equals + 1), key, place);
    if (!value || value->form != Entry::Form::scalar)
      place.refuse(fmt::format("'{}' needs a single value", key));
    defaults.set(*value);
  }
  return defaults;
}

}  // namespace

const Plugin* loss_of(const Combination& model, const Registry& registry, const Place& table) {
  if (!model.plugin->takes_loss()) return nullptr;
  const std::string key(loss_key);
  return &plugin_named({key, table, Entry::Form::scalar, model.settings.at(key)}, Kind::loss,
                       registry);
}

bool takes_sampler(const Plugin& model, const Plugin* loss) {
  return model.can(ANTIPODE_TRAIN) && (loss == nullptr || loss->can(ANTIPODE_SCORE_LOSS));
}

void apply_defaults(const Plugin& source, const Resolver& resolver, Combination& model) {
  if (!model.plugin->takes_loss()) return;
  Entry defaults = declared_defaults(source, "model");
  std::erase_if(defaults.children, [&](const Entry& entry) {
    return model.plugin->parameter(entry.key) == nullptr || model.written.contains(entry.key);
  });
  if (defaults.children.empty()) return;
  const Grid grid(defaults, parameters_schema(*model.plugin, resolver.registry()), resolver);
  const Combination checked = grid.combinations().front();
  for (const auto& [key, value] : checked.settings) {
    model.settings[key] = value;
    model.written[key] = defaults.place;
  }
}

std::optional<uint32_t> default_negatives(const Plugin& source, const Resolver& resolver) {
  const Entry defaults = declared_defaults(source, "train");
  if (defaults.children.empty()) return std::nullopt;
  return train_spec(Grid(defaults, train_schema(), resolver).combinations().front()).negatives;
}

Configured with_loss(const Combination& model, const Resolver& resolver, const Place& table) {
  Configured configured = model.configured();
  const Plugin* loss = loss_of(model, resolver.registry(), table);
  if (loss == nullptr) return configured;
  Entry keys{"model", table};
  for (const antipode_parameter* key : loss->parameters()) {
    if (model.plugin->parameter(key->name) != nullptr) {
      table.refuse(fmt::format("loss '{}' and model '{}' both have a key '{}': rename one",
                               loss->name(), model.plugin->name(), key->name));
    }
    if (const auto given = model.written.find(key->name); given != model.written.end())
      keys.set(entry_from_json(json_of(model.settings.at(key->name)), key->name, given->second));
  }
  std::erase_if(configured.settings, [&](const auto& setting) {
    return model.plugin->parameter(setting.first) == nullptr;
  });
  configured.settings[std::string(loss_key)].held = std::make_shared<const Configured>(
      Grid(keys, plugin_schema(*loss), resolver).combinations().front().configured());
  return configured;
}

}  // namespace antipode::host

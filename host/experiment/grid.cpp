#include "host/experiment/grid.hpp"

#include <fmt/core.h>

#include <set>

#include "host/experiment/checked_value.hpp"
#include "host/experiment/tables.hpp"
#include "host/system/digest.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr int max_proposal_depth = 8;
// Each run holds a copy of its settings.
constexpr size_t max_value_bytes = 4096;

Setting plain_setting(const Value& value) { return {value, json_value(value)}; }

Setting checked_single(const Entry& entry, const antipode_parameter& parameter,
                       const Surroundings& surroundings) {
  const Value value = checked_value(entry, parameter);
  if (parameter.type != ANTIPODE_FILE) return plain_setting(value);
  const auto& written = std::get<std::string>(value.held);
  const std::filesystem::path path = surroundings.file(written, entry.place);
  try {
    return {{FileValue{path, file_digest(path)}}, json_path(written)};
  } catch (const InputError& error) {
    entry.place.refuse(error.what());
  }
}

Setting checked_setting(const Entry& entry, const antipode_parameter& parameter,
                        const Surroundings& surroundings) {
  if ((parameter.flags & ANTIPODE_LIST) == 0) return checked_single(entry, parameter, surroundings);
  std::vector<Value> list;
  std::string json;
  for (const Entry& element : entry.elements()) {
    const Setting single = checked_single(element, parameter, surroundings);
    list.push_back(single.value);
    json.append(json.empty() ? "" : ",").append(single.json);
  }
  return {{list}, "[" + json + "]"};
}

}  // namespace

Configured Combination::configured() const {
  Configured result{plugin, {}};
  for (const auto& [key, setting] : settings) result.settings.emplace(key, setting.value);
  return result;
}

JsonFields Combination::fields() const {
  JsonFields result{{"plugin", json_string(plugin->name())}};
  for (const auto& [key, setting] : settings) result.emplace(key, setting.json);
  return result;
}

std::filesystem::path Surroundings::file(const std::string& written, const Place& place) const {
  const auto home = written.starts_with("~/") ? environment("HOME") : std::nullopt;
  std::filesystem::path path = folder / (home ? *home + written.substr(1) : written);
  std::error_code fault;
  if (is_directory(status(path, fault))) fault = make_error_code(std::errc::is_a_directory);
  if (fault) {
    place.refuse(fmt::format("{}: {}{}", json_string(path.string()), fault.message(),
                             home || written.starts_with('/')
                                 ? ""
                                 : " (a relative path starts from the experiment file's folder)"));
  }
  return path;
}

std::string json_path(const std::string& written) {
  return json_string(std::filesystem::path(written).lexically_normal().string());
}

Grid::Grid(const Entry& table, const Schema& schema, const Surroundings& surroundings, int depth)
    : plugin_(schema.plugin) {
  schema.check_keys(table);
  for (const Entry& entry : table.children) {
    if (const auto* key = schema.declared(entry.key)) add_axis(entry, *key, surroundings, depth);
  }
  if (plugin_ == nullptr) return;
  for (const antipode_parameter* parameter : plugin_->parameters()) {
    if (table.find(parameter->name) != nullptr) continue;
    if ((parameter->flags & ANTIPODE_REQUIRED) != 0) {
      table.place.refuse(fmt::format("{} needs '{}': {} ({})", schema.owner, parameter->name,
                                     accepted_values(*parameter), parameter->help));
    }
    if (parameter->type == ANTIPODE_SAMPLER) {
      add_axis(default_proposal(*parameter, table.place), *parameter, surroundings, depth);
    } else {
      axes_.push_back({parameter->name, table.place, {plain_setting(default_value(*parameter))}});
    }
  }
}

void Grid::add_axis(const Entry& entry, const antipode_parameter& parameter,
                    const Surroundings& surroundings, int depth) {
  Axis axis{entry.key, entry.place};
  if (parameter.type == ANTIPODE_SAMPLER) {
    if (depth == max_proposal_depth) {
      entry.place.refuse(fmt::format("'{}' nests samplers over {} deep", entry.key, depth));
    }
    for (const Entry& table : proposal_tables(entry)) {
      axis.proposals.emplace_back(table, proposal_schema(table, surroundings.registry),
                                  surroundings, depth + 1);
    }
  } else {
    const bool is_list = (parameter.flags & ANTIPODE_LIST) != 0;
    for (const Entry& value : is_list ? std::span(&entry, 1) : checked_elements(entry)) {
      axis.values.push_back(checked_setting(value, parameter, surroundings));
      if (axis.values.back().json.size() > max_value_bytes) {
        value.place.refuse(fmt::format("'{}' is over {} bytes long", entry.key, max_value_bytes));
      }
    }
  }
  axes_.push_back(std::move(axis));
}

double Grid::size() const {
  double product = 1;
  for (const Axis& axis : axes_) {
    auto length = static_cast<double>(axis.values.size());
    for (const Grid& proposal : axis.proposals) length += proposal.size();
    product *= length;
  }
  return product;
}

std::vector<Setting> Grid::Axis::expanded() const {
  std::vector<Setting> all = values;
  for (const Grid& proposal : proposals) {
    for (const Combination& each : proposal.combinations()) {
      all.push_back(
          {{std::make_shared<const Configured>(each.configured())}, json_object(each.fields())});
    }
  }
  std::set<std::string_view> seen;
  for (const Setting& setting : all) {
    if (!seen.insert(setting.json).second) {
      place.refuse(fmt::format("'{}' lists {} twice", key, setting.json));
    }
  }
  return all;
}

std::vector<Combination> Grid::combinations() const {
  std::vector<Combination> all(static_cast<size_t>(size()), {plugin_, {}});
  size_t stride = all.size();
  for (const Axis& axis : axes_) {
    const std::vector<Setting> values = axis.expanded();
    stride /= values.size();
    for (size_t n = 0; n < all.size(); ++n) {
      all[n].settings.emplace(axis.key, values[n / stride % values.size()]);
    }
  }
  return all;
}

}  // namespace antipode::host

#include "host/experiment/grid.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "host/experiment/checked_value.hpp"
#include "host/experiment/tables.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {
namespace {

constexpr int max_proposal_depth = 8;
// Each run holds a copy of its settings.
constexpr size_t max_value_bytes = 4096;

Value checked_single(const Entry& entry, const antipode_parameter& parameter,
                     const Resolver& resolver) {
  Value value = checked_value(entry, parameter);
  if (parameter.type == ANTIPODE_LOSS) plugin_named(entry, Kind::loss, resolver.registry());
  if (parameter.type != ANTIPODE_FILE) return value;
  return {resolver.hashed_file(std::get<std::string>(value.held), entry.place)};
}

Value checked_setting(const Entry& entry, const antipode_parameter& parameter,
                      const Resolver& resolver) {
  if ((parameter.flags & ANTIPODE_LIST) == 0) return checked_single(entry, parameter, resolver);
  std::vector<Value> list;
  for (const Entry& element : entry.elements())
    list.push_back(checked_single(element, parameter, resolver));
  return {list};
}

}  // namespace

Grid::Grid(const Entry& table, const Schema& schema, const Resolver& resolver, int depth)
    : plugin_(schema.plugin) {
  schema.check_keys(table);
  for (const Entry& entry : table.children) {
    if (const auto* key = schema.declared(entry.key)) add_axis(entry, *key, resolver, depth);
    if (const auto* key = schema.of_a_loss(entry.key)) add_loss_axis(entry, *key);
  }
  if (plugin_ == nullptr) return;
  for (const antipode_parameter* parameter : plugin_->parameters()) {
    if (table.find(parameter->name) != nullptr) continue;
    if ((parameter->flags & ANTIPODE_REQUIRED) != 0) {
      table.place.refuse(fmt::format("{} needs '{}': {} ({})", schema.owner, parameter->name,
                                     accepted_values(*parameter), parameter->help));
    }
    if (parameter->type == ANTIPODE_SAMPLER) {
      add_axis(default_proposal(*parameter, table.place), *parameter, resolver, depth);
    } else {
      axes_.push_back({parameter->name, table.place, {default_value(*parameter)}});
    }
    axes_.back().is_written = false;
  }
}

void Grid::add_axis(const Entry& entry, const antipode_parameter& parameter,
                    const Resolver& resolver, int depth) {
  Axis axis{entry.key, entry.place};
  if (parameter.type == ANTIPODE_SAMPLER) {
    if (depth == max_proposal_depth) {
      entry.place.refuse(fmt::format("'{}' nests samplers over {} deep", entry.key, depth));
    }
    for (const Entry& table : proposal_tables(entry)) {
      axis.proposals.emplace_back(table, proposal_schema(table, resolver.registry()), resolver,
                                  depth + 1);
    }
  } else {
    const bool is_list = (parameter.flags & ANTIPODE_LIST) != 0;
    for (const Entry& value : is_list ? std::span(&entry, 1) : checked_elements(entry)) {
      axis.values.push_back(checked_setting(value, parameter, resolver));
      if (json_text(json_of(axis.values.back())).size() > max_value_bytes) {
        value.place.refuse(fmt::format("'{}' is over {} bytes long", entry.key, max_value_bytes));
      }
    }
  }
  axes_.push_back(std::move(axis));
}

// Two losses may give one name different types, so the values stay as they are written.
void Grid::add_loss_axis(const Entry& entry, const antipode_parameter& likely) {
  const bool is_list = (likely.flags & ANTIPODE_LIST) != 0;
  std::vector<Value> values;
  for (const Entry& value : is_list ? entry.elements() : checked_elements(entry)) {
    const bool is_plain = value.form == Entry::Form::scalar &&
                          (value.as<double>() == nullptr || std::isfinite(*value.as<double>()));
    values.push_back(is_plain ? value.scalar : checked_value(value, likely));
  }
  axes_.push_back({entry.key, entry.place, is_list ? std::vector<Value>(1, {values}) : values});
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

std::vector<Value> Grid::Axis::expanded() const {
  std::vector<Value> all = values;
  for (const Grid& proposal : proposals) {
    for (const Combination& each : proposal.combinations()) {
      all.emplace_back().held = std::make_shared<const Configured>(each.configured());
    }
  }
  if (all.size() == 1) return all;
  std::set<std::string> seen;
  for (const Value& value : all) {
    const std::string text = json_text(json_of(value));
    if (!seen.insert(text).second) place.refuse(fmt::format("'{}' lists {} twice", key, text));
  }
  return all;
}

std::vector<Combination> Grid::combinations() const {
  std::vector<Combination> all(static_cast<size_t>(size()), {plugin_, {}});
  size_t stride = all.size();
  for (const Axis& axis : axes_) {
    const std::vector<Value> values = axis.expanded();
    stride /= values.size();
    for (size_t n = 0; n < all.size(); ++n) {
      all[n].settings.emplace(axis.key, values[n / stride % values.size()]);
      if (axis.is_written) all[n].written.emplace(axis.key, axis.place);
    }
  }
  return all;
}

}  // namespace antipode::host

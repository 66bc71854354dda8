#include "host/experiment/datasets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/data/presets.hpp"
#include "host/experiment/checked_value.hpp"
#include "host/experiment/key.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {
namespace {

// A plugin keeps a parameter of its own that is named like a key of the host.
bool declares(const Plugin* plugin, std::string_view key) {
  return plugin != nullptr &&
         std::ranges::count(plugin->parameters(), key, &antipode_parameter::name) > 0;
}

template <class Type>
std::optional<Type> take_host_key(Combination& combination, const char* key) {
  return declares(combination.plugin, key) ? std::nullopt : combination.take<Type>(key);
}

void check_file_keys(const Entry& table, bool lists_files) {
  const auto has = [&](const char* key) { return table.find(key) != nullptr; };
  const char* forms =
      "give either 'path', or 'files', or 'train' and 'test' with perhaps 'validation'";
  if (has("path") || lists_files) {
    const std::string_view whole = lists_files ? "files" : "path";
    for (const char* key : {"path", "train", "validation", "test"}) {
      if (has(key) && key != whole)
        table.place_of(key).refuse(fmt::format("'{}' beside '{}': {}", key, whole, forms));
    }
  } else if (!has("train") || !has("test")) {
    table.place.refuse(fmt::format("this dataset lacks a file: {}", forms));
  } else if (has("member")) {
    table.place_of("member").refuse("'member' names a file inside 'path', which is not given");
  }
}

void take_patterns(const std::vector<Value>& patterns, const Place& place, const Resolver& resolver,
                   DatasetSpec& spec, Json& fields) {
  if (patterns.empty()) place.refuse("'files' lists no file");
  std::set<std::filesystem::path> seen;
  for (const Value& pattern : patterns) {
    const auto& written = std::get<std::string>(pattern.held);
    fields["files"].push_back(shown_path(written));
    for (const std::filesystem::path& path : resolver.files(written, place)) {
      if (seen.insert(path.lexically_normal()).second) spec.files.push_back(path);
    }
  }
}

// Moves the keys that name files from the combination to the spec and its fields.
void take_files(const Entry& table, Combination& combination, const Resolver& resolver,
                DatasetSpec& spec, Json& fields) {
  const auto patterns = take_host_key<std::vector<Value>>(combination, "files");
  check_file_keys(table, patterns.has_value());
  if (patterns) take_patterns(*patterns, table.place_of("files"), resolver, spec, fields);
  for (const auto& [key, path] : {std::pair{"path", &spec.path},
                                  {"train", &spec.train},
                                  {"validation", &spec.validation},
                                  {"test", &spec.test}}) {
    if (const auto written = combination.take<std::string>(key)) {
      *path = resolver.file(*written, table.place_of(key));
      fields[key] = shown_path(*written);
    }
  }
  spec.member = combination.take<std::string>("member").value_or("");
  if (!spec.member.empty()) fields["member"] = spec.member;
}

std::map<std::string, std::vector<std::string>> checked_where(const Entry& where) {
  const char* form =
      R"('where' gives each column's values to keep, as in { event = ["purchase", "cart"] })";
  if (where.form != Entry::Form::table) where.place.refuse(form);
  std::map<std::string, std::vector<std::string>> conditions;
  for (const Entry& column : where.children) {
    std::set<std::string> values;
    for (const Entry& value : checked_elements(column)) {
      if (value.form != Entry::Form::scalar) value.place.refuse(form);
      const auto* text = value.as<std::string>();
      values.insert(text == nullptr ? value.shown() : *text);
    }
    conditions[column.key].assign(values.begin(), values.end());
  }
  return conditions;
}

// The same for the keys that say which rows count, and in what order.
void take_rows(const Entry& table, Combination& combination, DatasetSpec& spec, Json& fields) {
  spec.time_by_row = take_host_key<std::string>(combination, "time").has_value();
  if (spec.time_by_row) fields["time"] = "row";
  if (!combination.plugin->can(ANTIPODE_SELECT)) return;

  if (const Entry* where = table.find("where")) spec.where = checked_where(*where);
  if (!spec.where.empty()) fields["where"] = spec.where;
  spec.drop_anonymous = take_host_key<bool>(combination, "drop_anonymous").value_or(false);
  if (spec.drop_anonymous) fields["drop_anonymous"] = true;
  const auto own_time = combination.settings.find("time");
  if (own_time != combination.settings.end()) spec.time_by_row = json_of(own_time->second) == "row";
}

void take_cleaning(Combination& combination, DatasetSpec& spec, Json& fields) {
  spec.min_rating = combination.take<double>("min_rating");
  if (spec.min_rating) fields["min_rating"] = *spec.min_rating;
  // Every graph is its own 1-core.
  const int64_t both = combination.take<int64_t>("core").value_or(1);
  const auto side = [&](const char* key) {
    return static_cast<uint32_t>(
        std::max<int64_t>(1, take_host_key<int64_t>(combination, key).value_or(both)));
  };
  const uint32_t users = side("user_core");
  const uint32_t items = side("item_core");
  if (users != items) {
    spec.user_core = users;
    spec.item_core = items;
    if (users > 1) fields["user_core"] = users;
    if (items > 1) fields["item_core"] = items;
  } else if (users > 1) {
    fields["core"] = spec.core = users;
  }
}

}  // namespace

void add_dataset_keys(Schema& schema) {
  static const Parameter time = Parameter::choice("time", {"row"}, "");
  const Plugin* plugin = schema.plugin;
  const auto add = [&](const Parameter& key) { schema.host_keys.push_back(key.abi()); };
  const auto add_unless_declared = [&](const Parameter& key) {
    if (!declares(plugin, key.abi().name)) add(key);
  };
  add(Parameter::real("min_rating", 0, ""));
  add(whole_number("core", 0));
  for (const char* name : {"user_core", "item_core"}) add_unless_declared(whole_number(name, 0));
  if (plugin == nullptr || !plugin->can(ANTIPODE_PARSE)) return;
  for (const char* name : {"path", "train", "validation", "test", "member"})
    add(Parameter::text(name, "", ""));
  add_unless_declared(Parameter::text("files", "", "").list());
  add_unless_declared(time);
  if (!plugin->can(ANTIPODE_SELECT)) return;
  schema.fixed_keys.emplace_back("where");
  add_unless_declared(Parameter::boolean("drop_anonymous", false, ""));
}

ResolvedDataset resolve_dataset(const Entry& table, Combination combination,
                                const Resolver& resolver) {
  DatasetSpec spec;
  Json fields;
  const Entry* preset = table.find("preset");
  if (preset != nullptr) {
    const std::vector<std::string> names = preset_names();
    spec = preset_spec(names[checked_choice(*preset, names, "preset")], resolver.registry());
    fields["preset"] = spec.preset;
  }
  take_cleaning(combination, spec, fields);
  if (preset != nullptr) return {spec, fields};
  if (combination.plugin->can(ANTIPODE_PARSE)) {
    take_files(table, combination, resolver, spec, fields);
    take_rows(table, combination, spec, fields);
  }
  spec.reader = combination.configured();
  fields.update(json_of(spec.reader));
  return {spec, fields};
}

}  // namespace antipode::host

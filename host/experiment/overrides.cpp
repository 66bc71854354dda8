#include "host/experiment/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/experiment/schema.hpp"
#include "host/experiment/suggestion.hpp"
#include "host/experiment/tables.hpp"

namespace antipode::host {
namespace {

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// Cuts a word off `text`, up to the first of `stops` that is outside the word's leading quotes.
std::string_view cut_word(std::string_view& text, const char* stops) {
  text = without_spaces(text);
  const bool quoted = text.starts_with('"') || text.starts_with('\'');
  const size_t end = text.find_first_of(stops, quoted ? text.find(text[0], 1) : 0);
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(word.size());
  return without_spaces(word);
}

// The key before the first dot, and the path after it.
std::pair<std::string, std::string_view> split_path(std::string_view path) {
  const size_t dot = path.find('.');
  return {std::string(path.substr(0, dot)), dot == path.npos ? "" : path.substr(dot + 1)};
}

// Sets a key in those tables that take it.
class Assignment {
 public:
  Assignment(const Entry& value, const Registry& registry) : value_(value), registry_(registry) {}

  // No `kind` means the table of a SAMPLER parameter.
  void assign(Entry& table, std::optional<Kind> kind, std::string_view path) {
    if (path == naming_key(table)) return set_in(table);
    const Schema schema =
        kind ? table_schema(table, *kind, registry_) : proposal_schema(table, registry_);
    const auto [key, rest] = split_path(path);
    const std::vector<std::string> names = schema.names();
    const antipode_parameter* parameter = schema.declared(key);
    if (rest.empty()) {
      if (std::ranges::count(names, key) > 0) return set_in(table);
      keys_met.insert(keys_met.end(), names.begin(), names.end());
    } else if (kind == Kind::sampler && key == "model" && rest == value_.key) {
      Entry* changes = table.find(key);
      if (changes == nullptr) changes = &table.set({key, value_.place});
      check_is_table(*changes);
      set_in(*changes);
    } else if (parameter != nullptr && parameter->type == ANTIPODE_SAMPLER) {
      const Entry* given = table.find(key);
      const Entry whole = given != nullptr ? *given : default_proposal(*parameter, table.place);
      Entry& proposals =
          table.set({key, whole.place, Entry::Form::list, {}, proposal_tables(whole)});
      for (Entry& proposal : proposals.children) assign(proposal, std::nullopt, rest);
    }
  }

  bool done = false;
  std::vector<std::string> keys_met;  // of the tables that lacked the key

 private:
  void set_in(Entry& table) {
    table.set(value_);
    done = true;
  }

  const Entry& value_;
  const Registry& registry_;
};

// `path` is KEY or LABEL.KEY. A label may hold dots, so the longest that fits is meant.
void override_tables(Entry& tables, Kind kind, std::string_view path, const Entry& value,
                     const Registry& registry) {
  tables = {tables.key, tables.place, Entry::Form::list, {}, plugin_tables(tables)};
  std::vector<std::string> labels;
  std::string chosen;
  size_t prefix_length = 0;
  for (const Entry& table : tables.children) {
    const std::string& label = labels.emplace_back(table_label(table));
    for (const std::string& prefix : {label + '.', '"' + label + "\"."}) {
      if (!path.starts_with(prefix) || prefix.size() <= prefix_length) continue;
      chosen = label;
      prefix_length = prefix.size();
    }
  }
  Assignment assignment(value, registry);
  for (size_t n = 0; n < labels.size(); ++n) {
    if (chosen.empty() || labels[n] == chosen) {
      assignment.assign(tables.children[n], kind, path.substr(prefix_length));
    }
  }
  if (assignment.done) return;
  const std::string owner = chosen.empty() ? fmt::format("[[{}]]", tables.key)
                                           : fmt::format("{} '{}'", tables.key, chosen);
  if (!assignment.keys_met.empty()) {
    value.place.refuse(unknown_key(owner, value.key, assignment.keys_met));
  }
  const std::string_view holder = path.substr(0, path.rfind('.'));
  value.place.refuse(fmt::format("'{}' is neither a {}'s label nor a key that holds a sampler; {}",
                                 holder, tables.key, suggestion(holder, labels)));
}

}  // namespace

std::optional<Entry> parse_loosely(std::string_view text, const std::string& key,
                                   const Place& place) {
  if (auto value = parse_value(text, key, place)) return value;
  const bool nested = text.starts_with('[') || text.starts_with('{');
  std::string strict;
  while (!text.empty()) {
    const std::string_view word = cut_word(text, nested ? "[]{},=" : "");
    const bool bare = !word.empty() && !text.starts_with('=') && !parse_value(word, key, place);
    strict += fmt::format("{0}{1}{0}{2}", bare ? "'''" : "", word, text.substr(0, 1));
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  return parse_value(strict, key, place);
}

bool sets_seeds(const std::string& assignment) {
  return without_spaces(std::string_view(assignment).substr(0, assignment.find('='))) == "seeds";
}

void apply_override(Entry& file, const std::string& assignment, const Registry& registry) {
  const Place place{std::make_shared<const std::string>("--set " + assignment)};
  // A label in quotes may hold an equals sign.
  const size_t quote = assignment.find_first_of("\"=");
  const bool quoted = quote != assignment.npos && assignment[quote] == '"';
  const size_t equals = assignment.find('=', quoted ? assignment.find('"', quote + 1) : 0);
  const std::string_view path = without_spaces(std::string_view(assignment).substr(0, equals));
  const std::string key(path.substr(path.rfind('.') + 1));
  if (equals == assignment.npos || key.empty()) {
    place.refuse("write KEY=VALUE, as in train.epochs=600");
  }
  const std::optional<Entry> value =
      parse_loosely(without_spaces(std::string_view(assignment).substr(equals + 1)), key, place);
  if (!value) place.refuse("the value must be a TOML value or a word, as in 0.5, [1,2] or last");

  const auto [section, rest] = split_path(path);
  const std::vector<std::string> sections = file_schema().names();
  if (std::ranges::count(sections, section) == 0) {
    place.refuse(unknown_key("the file", section, sections));
  }
  if (rest.empty()) {
    file.set(*value);
    return;
  }
  Entry* entry = file.find(section);
  if (entry == nullptr) entry = &file.set({section, place});
  for (const Kind kind : {Kind::dataset, Kind::model, Kind::sampler}) {
    if (section == kind_name(kind)) return override_tables(*entry, kind, rest, *value, registry);
  }
  if (section != "split" && section != "train" && section != "eval") {
    place.refuse(fmt::format("'{}' has no keys", section));
  }
  check_is_table(*entry);
  if (rest != key) place.refuse(fmt::format("[{}] has no key '{}'", section, rest));
  entry->set(*value);
}

}  // namespace antipode::host

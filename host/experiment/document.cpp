#include "host/experiment/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <utility>

#include "host/experiment/value_json.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr int max_nesting = 32;

Value scalar_of(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return {flag->get()};
  if (const auto* integer = node.as_integer()) return {integer->get()};
  if (const auto* real = node.as_floating_point()) return {real->get()};
  if (const auto* text = node.as_string()) return {text->get()};
  // No key takes a date, but one can be a name.
  std::ostringstream date;
  date << toml::node_view(node);
  return {date.str()};
}

// toml++ recurses for each part of a dotted key, with no limit of its own.
void check_dots(std::string_view text, Place place) {
  constexpr int max_dots = 5000;
  int dots = 0;
  place.line = 1;
  for (const char letter : text) {
    if (letter == '\n') {
      dots = 0;
      ++place.line;
    } else if (letter == '.' && ++dots > max_dots) {
      place.refuse(fmt::format("this line has over {} dots: break it up", max_dots));
    }
  }
}

// By its first letter, toml++ takes a word for true, false, inf, nan or no value at all.
bool suggests_bare_word(std::string_view error) {
  return std::ranges::any_of(std::array{"'true'", "'false'", "'inf'", "'nan'", "value type"},
                             [&](const char* sign) { return error.find(sign) != error.npos; });
}

// `fixed` keeps `place` for every part.
Entry entry_of(const toml::node& node, const std::string& key, Place place, bool fixed, int depth) {
  if (!fixed && depth > 0) place.line = node.source().begin.line;
  if (depth > max_nesting) place.refuse(fmt::format("this is nested over {} deep", max_nesting));
  Entry entry{key, place};
  if (const auto* list = node.as_array()) {
    entry.form = Entry::Form::list;
    for (const toml::node& element : *list) {
      entry.children.push_back(entry_of(element, key, place, fixed, depth + 1));
    }
  } else if (const auto* table = node.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> written;
    for (const auto& [name, child] : *table) written.emplace_back(&name, &child);
    std::ranges::sort(written, {}, [](const auto& pair) {
      const toml::source_position& start = pair.first->source().begin;
      return std::pair(start.line, start.column);
    });
    for (const auto& [name, child] : written) {
      entry.children.push_back(entry_of(*child, std::string(name->str()), place, fixed, depth + 1));
    }
  } else {
    entry.form = Entry::Form::scalar;
    entry.scalar = scalar_of(node);
  }
  return entry;
}

}  // namespace

std::string Place::text() const {
  return line == 0 ? *origin : fmt::format("{}:{}", *origin, line);
}

void Place::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", text(), cause));
}

std::span<const Entry> Entry::elements() const {
  return form == Form::list ? std::span(children) : std::span(this, 1);
}

std::span<Entry> Entry::elements() {
  return form == Form::list ? std::span(children) : std::span(this, 1);
}

std::string Entry::shown() const {
  if (form != Form::scalar) return form == Form::list ? "a list" : "a table";
  const auto* real = as<double>();
  return real != nullptr && !std::isfinite(*real) ? fmt::format("{}", *real)
                                                  : json_text(json_of(scalar));
}

const Entry* Entry::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Entry::key);
  return found == children.end() ? nullptr : &*found;
}

Entry* Entry::find(std::string_view name) {
  return const_cast<Entry*>(std::as_const(*this).find(name));
}

const Place& Entry::place_of(std::string_view name) const {
  const Entry* child = find(name);
  return child == nullptr ? place : child->place;
}

Entry& Entry::set(Entry child) {
  if (Entry* present = find(child.key)) return *present = std::move(child);
  return children.emplace_back(std::move(child));
}

Entry parse_document(std::string_view text, const std::string& origin) {
  Place place{std::make_shared<const std::string>(origin)};
  check_dots(text, place);
  try {
    return entry_of(toml::parse(text), "", place, false, 0);
  } catch (const toml::parse_error& error) {
    place.line = error.source().begin.line;
    place.refuse(fmt::format(
        "this is not TOML in UTF-8, at column {}: {}{}", error.source().begin.column,
        error.description(),
        suggests_bare_word(error.description()) ? "; text goes in \"straight quotes\"" : ""));
  }
}

std::optional<Entry> parse_value(std::string_view text, const std::string& key,
                                 const Place& place) {
  try {
    // In a list, a comment cannot cut the value short unnoticed.
    const toml::table table = toml::parse(fmt::format("value = [{}]", text));
    const toml::array* values = table["value"].as_array();
    if (table.size() != 1 || values->size() != 1) return std::nullopt;
    return entry_of(values->front(), key, place, true, 0);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

}  // namespace antipode::host

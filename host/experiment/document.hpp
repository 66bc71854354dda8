// An experiment file as a tree whose every value knows where it was written.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/plugins/plugin.hpp"

namespace antipode::host {

struct Place {
  std::shared_ptr<const std::string> origin;  // a file's path, or a whole --set
  uint32_t line = 0;                          // 0 for none

  std::string text() const;
  // Throws InputError.
  [[noreturn]] void refuse(std::string_view cause) const;
};

struct Entry {
  enum class Form { scalar, list, table };

  std::string key;  // an element has its list's
  Place place;
  Form form = Form::table;
  Value scalar = {};                 // a boolean, number or text
  std::vector<Entry> children = {};  // a list's or table's, in the order written

  template <class Type>
  const Type* as() const {
    return form == Form::scalar ? std::get_if<Type>(&scalar.held) : nullptr;
  }
  // A list's elements; anything else stands for itself.
  std::span<const Entry> elements() const;
  std::span<Entry> elements();
  // For a message.
  std::string shown() const;

  // These take a table.
  const Entry* find(std::string_view name) const;
  Entry* find(std::string_view name);
  const Place& place_of(std::string_view name) const;  // the table's own, if it lacks the key
  Entry& set(Entry child);
};

// Throws InputError.
Entry parse_document(std::string_view text, const std::string& origin);

// Reads one TOML value, and gives all its parts the one place.
std::optional<Entry> parse_value(std::string_view text, const std::string& key, const Place& place);

}  // namespace antipode::host

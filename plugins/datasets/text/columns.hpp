// Which column of a table, or key of an object, holds what.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "antipode/setup.hpp"
#include "plugins/datasets/text/lines.hpp"

namespace antipode {

enum Role : size_t { user_role, item_role, rating_role, time_role };
inline constexpr std::array roles{user_role, item_role, rating_role, time_role};
inline constexpr std::array role_names{"user", "item", "rating", "time"};

using Names = std::span<const std::string>;

// Whether data sets commonly call that role so, whatever the case and punctuation.
bool is_usual_name(Role role, std::string_view name);

bool is_label_name(std::string_view name);

// From 0, where the setting is a number.
std::optional<size_t> column_position(std::string_view setting);

// Those with exactly that name, or else with that name in another case or punctuation.
std::vector<size_t> named_columns(const std::string& setting, Names names);

// For a message.
std::string listed(Names names);

// The settings `user`, `item`, `rating` and `time`.
class ColumnSettings {
 public:
  static std::vector<Parameter> parameters();
  explicit ColumnSettings(const Setup& setup);

  bool is_set(Role role) const { return !settings_[role].empty(); }
  std::optional<size_t> position(Role role) const { return column_position(settings_[role]); }
  bool is_named(Role role) const;

  // Whether one of the names is the role's, by its setting or by custom.
  bool recognises(Role role, Names names) const;

  // The column that the setting names, or else the one with the most usual name. With `labels`, a
  // label may be the rating. Fails the current line if two fit equally, or if the setting names
  // none.
  std::optional<size_t> find(Role role, Names names, bool labels, const Lines& lines) const;

 private:
  bool is_unread(Role role) const;

  std::array<std::string, roles.size()> settings_;
};

}  // namespace antipode

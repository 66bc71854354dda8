#include "plugins/datasets/text/columns.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>

#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// For each role, groups of names. An earlier group wins where a table has names from two.
using NameGroups = std::array<std::string_view, 4>;
constexpr std::array<NameGroups, roles.size()> usual_names{
    NameGroups{" userid useridx userindex ",
               " uid reviewerid customerid visitorid memberid clientid profileid accountid ",
               " user users ", " username customer reviewer visitor sessionid "},
    NameGroups{" itemid itemidx itemindex ",
               " iid movieid artistid productid bookid songid trackid businessid articleid gameid "
               "appid animeid videoid newsid venueid locationid poiid recipeid placeid jokeid asin "
               "isbn sku stockcode ",
               " item items parentasin ", " movie artist product book song track game article "},
    NameGroups{" rating ratings ", " overall stars starrating bookrating score ",
               " weight plays playcount listencount count ", ""},
    NameGroups{" timestamp unixreviewtime unixtime ", " datetime eventtime createdat ts ",
               " date reviewdate ", " time "}};

constexpr std::string_view label_names = " label labels click clicked isclick liked ";

// "User_ID:token" and "Rating (1-5)" become "userid" and "rating".
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name.substr(0, name.find_first_of(":([", 1)));
  std::erase_if(bare,
                [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return bare;
}

bool in_group(std::string_view group, std::string_view name) {
  return group.find(" " + bare_name(name) + " ") != std::string_view::npos;
}

template <class Test>
std::vector<size_t> columns_where(Names names, Test test) {
  std::vector<size_t> found;
  for (size_t column = 0; column < names.size(); ++column) {
    if (test(names[column])) found.push_back(column);
  }
  return found;
}

}  // namespace

bool is_usual_name(Role role, std::string_view name) {
  return std::ranges::any_of(usual_names[role],
                             [&](std::string_view group) { return in_group(group, name); });
}

bool is_label_name(std::string_view name) { return in_group(label_names, name); }

std::optional<size_t> column_position(std::string_view setting) {
  size_t number = 0;
  if (all_digits(setting)) std::from_chars(setting.begin(), setting.end(), number);
  if (number == 0) return std::nullopt;
  return number - 1;
}

std::vector<size_t> named_columns(const std::string& setting, Names names) {
  auto exact = columns_where(names, [&](const std::string& name) { return name == setting; });
  const std::string bare = bare_name(setting);
  if (!exact.empty() || bare.empty()) return exact;
  return columns_where(names, [&](const std::string& name) { return bare_name(name) == bare; });
}

std::string listed(Names names) {
  constexpr size_t most = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(most, names.size()))) {
    list += (list.empty() ? "" : ", ") + shown(name);
  }
  return names.size() > most ? list + ", ..." : list;
}

std::vector<Parameter> ColumnSettings::parameters() {
  return {
      Parameter::text("user", "", R"(Where user ids are: a name or, in a table, "1", "2", ...)"),
      Parameter::text("item", "", "Where item ids are"),
      Parameter::text("rating", "", R"(Where ratings are, or "none")"),
      Parameter::text("time", "", R"(Where times are, "row" for the rows' order, or "none")")};
}

ColumnSettings::ColumnSettings(const Setup& setup) {
  for (const Role role : roles) {
    settings_[role] = setup.text(role_names[role]);
    if (settings_[role] == "0") {
      throw Error(fmt::format(R"(`{}` is "0", but columns are counted from 1)", role_names[role]));
    }
  }
}

bool ColumnSettings::is_unread(Role role) const {
  // The host numbers the rows.
  return (role >= rating_role && settings_[role] == "none") ||
         (role == time_role && settings_[role] == "row");
}

bool ColumnSettings::is_named(Role role) const {
  return is_set(role) && !position(role) && !is_unread(role);
}

bool ColumnSettings::recognises(Role role, Names names) const {
  return (is_named(role) && !named_columns(settings_[role], names).empty()) ||
         std::ranges::any_of(names, [&](auto& name) { return is_usual_name(role, name); });
}

std::optional<size_t> ColumnSettings::find(Role role, Names names, bool labels,
                                           const Lines& lines) const {
  std::vector<size_t> found;
  if (is_set(role)) {
    if (is_unread(role)) return std::nullopt;
    found = named_columns(settings_[role], names);
    if (found.empty()) {
      lines.fail(fmt::format("`{}` is {}, but the names here are {}", role_names[role],
                             shown(settings_[role]), listed(names)));
    }
  }
  for (const std::string_view group : usual_names[role]) {
    if (!found.empty()) break;
    found = columns_where(names, [&](const std::string& name) { return in_group(group, name); });
  }
  if (found.empty() && role == rating_role && labels) found = columns_where(names, is_label_name);
  if (found.size() > 1) {
    lines.fail(fmt::format(
        "both {} and {} could be the {}. Set `{}` to one of them, by name or "
        "position",
        shown(names[found[0]]), shown(names[found[1]]), role_names[role], role_names[role]));
  }
  if (found.empty()) return std::nullopt;
  return found.front();
}

}  // namespace antipode

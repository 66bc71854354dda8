#include <fmt/core.h>

#include <cmath>

#include "antipode/dataset.hpp"
#include "plugins/datasets/jsonl/members.hpp"
#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/label_column.hpp"
#include "plugins/datasets/text/row_filter.hpp"
#include "plugins/datasets/text/unread_column.hpp"
#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// Each role keeps the key under which it was first found, so that no record falls back on another.
class RoleKeys {
 public:
  RoleKeys(const ColumnSettings& settings, bool labels, const Lines& lines)
      : settings_(settings), labels_(labels), lines_(lines) {}

  bool has(Role role) const { return keys_[role].has_value(); }
  std::string key_of(Role role) const { return keys_[role].value_or(""); }
  bool reads(const std::string& key) const { return std::ranges::count(keys_, key) > 0; }

  // Empty where the object lacks the value.
  std::string text(Role role, const Members& object) {
    std::optional<std::string>& key = keys_[role];
    if (!key && (searched_[role].empty() || searched_[role] != object.keys)) {
      searched_[role] = object.keys;
      if (const auto found = settings_.find(role, object.keys, labels_, lines_))
        key = object.keys[*found];
    }
    const auto member = std::ranges::find(object.keys, key);
    if (member == object.keys.end()) return "";
    const auto& [type, text] = object.values[member - object.keys.begin()];
    if (std::find(member + 1, object.keys.end(), key) != object.keys.end()) {
      lines_.fail(fmt::format("the key {} is there twice", shown(*member)));
    }
    if (type == Members::Type::other || (type == Members::Type::boolean && role != rating_role)) {
      lines_.fail(fmt::format("{} is neither a text nor a number. Set `{}` to another key",
                              shown(*member), role_names[role]));
    }
    if (type == Members::Type::number && role < rating_role) {
      return float_as_integer(text).value_or(text);
    }
    return std::string(trimmed(text));
  }

  std::string id(Role role, const Members& object) {
    std::string found = text(role, object);
    if (!found.empty()) return found;
    const std::optional<std::string>& key = keys_[role];
    lines_.fail(
        key ? fmt::format("the object has no {} under {}. {}", role_names[role], shown(*key),
                          role == user_role ? anonymous_advice : "Fill it in or remove the line")
            : fmt::format("it is unclear which key holds the {0}. Set `{0}` to one of {1}",
                          role_names[role], listed(object.keys)));
  }

  std::string describe() const {
    std::string choices;
    for (const Role role : roles) {
      if (const auto& key = keys_[role]) {
        choices +=
            fmt::format("{}{} = {}", choices.empty() ? "" : ", ", role_names[role], shown(*key));
      }
    }
    return choices;
  }

 private:
  const ColumnSettings& settings_;
  bool labels_;
  const Lines& lines_;
  std::array<std::optional<std::string>, roles.size()> keys_;
  std::array<std::vector<std::string>, roles.size()> searched_;  // the keys last searched in vain
};

// The other keys of the first object that is kept.
std::vector<UnreadColumn> unread_keys(const Members& object, const RoleKeys& keys,
                                      const ColumnSettings& settings, const RowFilter& filter) {
  constexpr size_t most_watched = 100;
  const Lacking lacking(settings, filter, keys.has(rating_role), keys.has(time_role));
  std::vector<UnreadColumn> unread;
  for (const std::string& key : object.keys) {
    if (unread.size() == most_watched) break;
    if (!keys.reads(key) && std::ranges::count(filter.columns(), key) == 0)
      unread.emplace_back(key, lacking);
  }
  return unread;
}

}  // namespace

class JsonLinesDataset {
 public:
  static About about() {
    std::vector<Parameter> parameters = ColumnSettings::parameters();
    std::ranges::move(ValueReader::parameters(), std::back_inserter(parameters));
    return {"jsonl", "A JSON object on each line, as in the Amazon and Yelp reviews", parameters};
  }

  explicit JsonLinesDataset(const Setup& setup)
      : host_(setup.host()), settings_(setup), values_(setup) {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink,
             Selection& selection) const {
    Lines lines(name, bytes, host_);
    RowFilter filter(selection);
    RoleKeys keys(settings_, filter.uses_values(), lines);
    std::vector<UnreadColumn> unread;
    std::optional<LabelColumn> labels;
    uint64_t first_line = 0;
    Members object;
    while (const auto line = lines.next()) {
      object.parse(*line, lines);
      if (!filter.matches([&](size_t n) { return object.text_of(filter.columns()[n]); }, lines) ||
          filter.drops_as_anonymous(keys.text(user_role, object))) {
        continue;
      }
      const double rating = add_object(object, keys, filter, lines, sink);
      if (!labels && keys.has(rating_role)) labels.emplace(keys.key_of(rating_role), filter);
      if (labels) labels->see(rating, lines);
      if (first_line == 0) {
        first_line = lines.number();
        unread = unread_keys(object, keys, settings_, filter);
      }
      for (UnreadColumn& key : unread) {
        if (key.watching()) key.see(object.text_of(key.setting()));
      }
    }
    filter.note_values(lines);
    lines.point_at(first_line);
    for (const UnreadColumn& key : unread) key.check(lines);
    if (first_line > 0) lines.note(keys.describe());
  }

 private:
  // Returns its rating.
  double add_object(const Members& object, RoleKeys& keys, const RowFilter& filter,
                    const Lines& lines, const RecordSink& sink) const {
    const std::string user = keys.id(user_role, object);
    const std::string item = keys.id(item_role, object);
    const double rating = values_.rating(keys.text(rating_role, object), lines);
    if (std::isnan(rating) && filter.uses(ANTIPODE_USES_RATINGS))
      refuse_unrated(keys.has(rating_role), lines);
    sink.add(make_record(user, item, rating, values_.time(keys.text(time_role, object), lines)));
    return rating;
  }

  Host host_;
  ColumnSettings settings_;
  ValueReader values_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::JsonLinesDataset)

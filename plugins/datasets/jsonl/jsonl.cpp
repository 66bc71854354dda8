#include <fmt/core.h>

#include "antipode/dataset.hpp"
#include "plugins/datasets/jsonl/members.hpp"
#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// Each role keeps the key under which it was first found, so that no record falls back on another.
class RoleKeys {
 public:
  RoleKeys(const ColumnSettings& settings, const Lines& lines)
      : settings_(settings), lines_(lines) {}

  // Empty where the object lacks the value.
  std::string text(Role role, const Members& object) {
    std::optional<std::string>& key = keys_[role];
    if (!key && (searched_[role].empty() || searched_[role] != object.keys)) {
      searched_[role] = object.keys;
      if (const auto found = settings_.find(role, object.keys, lines_)) key = object.keys[*found];
    }
    const auto member = std::ranges::find(object.keys, key);
    if (member == object.keys.end()) return "";
    const auto& [type, text] = object.values[member - object.keys.begin()];
    if (std::find(member + 1, object.keys.end(), key) != object.keys.end()) {
      lines_.fail(fmt::format("the key {} is there twice", shown(*member)));
    }
    if (type == Members::Type::other) {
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
    lines_.fail(key ? fmt::format("the object has no {} under {}. Fill it in or remove the line",
                                  role_names[role], shown(*key))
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
  const Lines& lines_;
  std::array<std::optional<std::string>, roles.size()> keys_;
  std::array<std::vector<std::string>, roles.size()> searched_;  // the keys last searched in vain
};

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

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) const {
    Lines lines(name, bytes, host_);
    RoleKeys keys(settings_, lines);
    Members object;
    while (const auto line = lines.next()) {
      object.parse(*line, lines);
      const std::string user = keys.id(user_role, object);
      const std::string item = keys.id(item_role, object);
      sink.add(make_record(user, item, values_.rating(keys.text(rating_role, object), lines),
                           values_.time(keys.text(time_role, object), lines)));
    }
    if (!object.keys.empty()) lines.note(keys.describe());
  }

 private:
  Host host_;
  ColumnSettings settings_;
  ValueReader values_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::JsonLinesDataset)

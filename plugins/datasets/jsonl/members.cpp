#include "plugins/datasets/jsonl/members.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// Events instead of a tree, which would cost an allocation for each nested value.
class MemberCollector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  using Type = Members::Type;

  MemberCollector(Members& members, std::string_view line, const Lines& lines)
      : members_(members), line_(line), lines_(lines) {}

  bool key(std::string& name) override {
    if (depth_ == 1) {
      members_.keys.push_back(name);
      members_.values.emplace_back();
    }
    return true;
  }
  bool null() override { return take(Type::null, ""); }
  bool string(std::string& text) override { return take(Type::text, text); }
  bool number_integer(int64_t value) override { return take(Type::number, std::to_string(value)); }
  bool number_unsigned(uint64_t value) override {
    return take(Type::number, std::to_string(value));
  }
  bool number_float(double /*value*/, const std::string& text) override {
    return take(Type::number, text);
  }
  bool boolean(bool value) override { return take(Type::boolean, value ? "true" : "false"); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return descend(1); }
  bool end_object() override { return descend(-1); }
  bool start_array(size_t /*size*/) override { return descend(1); }
  bool end_array() override { return descend(-1); }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    if (position > line_.size()) {
      lines_.fail(
          "the object does not end on its line. Is the file cut off? If it is indented "
          "JSON, `jq -c .` puts each object on one line");
    }
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos) {
      cause.remove_prefix(dash + 3);
    }
    constexpr size_t context = 20;
    lines_.fail(fmt::format("this is not valid JSON at byte {}, near {}: {}", position,
                            shown(line_.substr(position - std::min(position, context))),
                            shown(cause.substr(0, cause.find("; last read")))));
  }

 private:
  bool take(Type type, std::string_view text) {
    if (depth_ == 1) members_.values.back() = {type, std::string(text)};
    return true;
  }
  bool descend(int levels) {
    depth_ += levels;
    return true;
  }

  Members& members_;
  std::string_view line_;
  const Lines& lines_;
  int depth_ = 0;
};

}  // namespace

std::string_view Members::text_of(std::string_view key) const {
  const auto member = std::ranges::find(keys, key);
  return member == keys.end() ? std::string_view() : trimmed(values[member - keys.begin()].text);
}

void Members::parse(std::string_view line, const Lines& lines) {
  line = trimmed(line);
  if (!line.starts_with('{')) {
    lines.fail(line.starts_with('[')
                   ? "this is a JSON array, but each line has to be one object. `jq -c '.[]'` "
                     "converts it"
                   : shown(line) + " is no JSON object, which each line has to be");
  }
  keys.clear();
  values.clear();
  MemberCollector collector(*this, line, lines);
  nlohmann::json::sax_parse(line, &collector);
}

}  // namespace antipode

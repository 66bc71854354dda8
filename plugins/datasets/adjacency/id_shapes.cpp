#include "plugins/datasets/adjacency/id_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "plugins/datasets/text/values.hpp"

namespace antipode {
namespace {

[[noreturn]] void refuse_id(std::string_view id, const Lines& lines) {
  lines.fail(fmt::format("{} looks like part of another layout, not like an id. {}", shown(id),
                         layout_advice));
}

bool joins_numbers(std::string_view id) {
  Words parts;
  split_words(id, parts, ":|=/#@^");
  return parts.size() > 1 && std::ranges::all_of(parts, is_number);
}

bool is_punctuation(unsigned char byte) { return std::ispunct(byte) != 0; }

}  // namespace

bool IdShapes::is_odd(std::string_view id, std::string& scheme) {
  if (id.find_first_of("({'") == 0 || std::ranges::all_of(id, is_punctuation)) return true;
  if (const size_t colon = id.find(':'); colon != std::string_view::npos) {
    const std::string before = std::exchange(scheme, id.substr(0, colon));
    return has_digit(scheme) || (!before.empty() && before != scheme) || id.ends_with(':') ||
           id[colon + 1] == ':';
  }
  const size_t bracket = id.find('(');
  const size_t equals = id.rfind('=');
  return id.find('|') != std::string_view::npos ||
         (id.find('>') != std::string_view::npos && !id.starts_with('<')) ||
         (bracket != std::string_view::npos && all_digits(id.substr(0, bracket))) ||
         (equals != std::string_view::npos && is_number(id.substr(equals + 1))) ||
         (id.starts_with('-') && is_number(id) && id.size() == 2);
}

void IdShapes::see(const Words& words, const Lines& lines) {
  std::string_view odd;
  std::string_view decimal;
  bool has_whole_item = false;
  for (size_t n = 0; n < words.size(); ++n) {
    const std::string_view id = words[n];
    if (all_digits(id)) {
      has_whole_item |= n > 0;
      continue;
    }
    if (joins_numbers(id)) refuse_id(id, lines);
    if (is_odd(id, n == 0 ? user_scheme_ : item_scheme_) && odd.empty()) odd = id;
    if (n > 0 && id.find('.') != std::string_view::npos && is_number(id)) decimal = id;
  }
  if (odd.empty() && has_whole_item) odd = decimal;
  const bool padded = words.size() > 3 && words.back() == "0" && words[words.size() - 2] == "0";
  if (odd.empty() && padded) odd = "0 0";
  ++lists_;
  if (odd.empty() || odd_lists_++ > 0) return;
  first_odd_line_ = lines.number();
  first_odd_id_ = odd;
}

void IdShapes::raise(Lines& lines) const {
  if (odd_lists_ == 0 || 2 * odd_lists_ < lists_) return;
  lines.point_at(first_odd_line_);
  refuse_id(first_odd_id_, lines);
}

}  // namespace antipode

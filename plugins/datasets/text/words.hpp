// Pieces of a line. Only ASCII has a meaning here; other bytes pass through.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace antipode {

using Words = std::vector<std::string_view>;

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }
inline bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

// Without the spaces, tabs and no-break spaces around it.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  for (;;) {
    if (text.starts_with(' ') || text.starts_with('\t')) {
      text.remove_prefix(1);
    } else if (text.ends_with(' ') || text.ends_with('\t')) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      return text;
    }
  }
}

// Replaces `words` with what stands between runs of spaces, tabs and any of `others`.
void split_words(std::string_view line, Words& words, std::string_view others = "");

std::string lower_case(std::string_view text);

// With the full-width forms of ASCII, which East Asian keyboards type, replaced by ASCII.
std::string narrowed(std::string_view text);

// Whether it starts with # or %, and is no id such as #tag.
bool is_comment(std::string_view line);

// In quotes, cut short and with no control characters: fit for a message.
std::string shown(std::string_view text);

}  // namespace antipode

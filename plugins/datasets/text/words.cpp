#include "plugins/datasets/text/words.hpp"

#include <cctype>

namespace antipode {

void split_words(std::string_view line, Words& words, std::string_view others) {
  const auto separates = [&](char letter) {
    return letter == ' ' || letter == '\t' || std::ranges::find(others, letter) != others.end();
  };
  words.clear();
  line = trimmed(line);
  for (const auto* end = line.begin();;) {
    const auto* start = std::find_if_not(end, line.end(), separates);
    if (start == line.end()) return;
    end = std::find_if(start, line.end(), separates);
    words.emplace_back(start, end);
  }
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string narrowed(std::string_view text) {
  std::string narrow;
  for (; !text.empty(); text.remove_prefix(1)) {
    // U+FF01 to U+FF5E, in UTF-8.
    const std::string_view letter = text.substr(0, 3);
    if (letter.size() == 3 && letter >= "\xEF\xBC\x81" && letter <= "\xEF\xBD\x9E") {
      narrow += static_cast<char>(' ' + (letter[1] & 1) * 64 + (letter[2] & 63));
      text.remove_prefix(2);
    } else {
      narrow += text.front();
    }
  }
  return narrow;
}

bool is_comment(std::string_view line) {
  return (line.starts_with('#') || line.starts_with('%')) &&
         (line.size() == 1 || std::ispunct(static_cast<unsigned char>(line[1])) != 0 ||
          line[1] == ' ' || line[1] == '\t');
}

std::string shown(std::string_view text) {
  constexpr size_t longest = 60;
  std::string result = "'";
  for (const char letter : text.substr(0, longest)) {
    if (letter == '\t') {
      result += "\\t";
    } else {
      result += std::iscntrl(static_cast<unsigned char>(letter)) != 0 ? '?' : letter;
    }
  }
  return result + (text.size() > longest ? "...'" : "'");
}

}  // namespace antipode

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "antipode/bytes.hpp"

namespace antipode {

// Calls task(number, words) for each line that has a word.
template <class Task>
void for_each_line(const Reader& bytes, std::string_view separators, Task task) {
  std::string text;
  for (size_t length = 0; length == text.size();) {
    text.resize(2 * length + 4096);
    length += bytes.read_some(text.data() + length, text.size() - length);
    if (length < text.size()) text.resize(length), length = SIZE_MAX;
  }
  std::vector<std::string_view> words;
  size_t number = 0;
  for (std::string_view rest = text; !rest.empty(); words.clear()) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    ++number;
    for (size_t start = 0; (start = line.find_first_not_of(separators)) != line.npos;) {
      line.remove_prefix(start);
      line.remove_prefix(words.emplace_back(line.substr(0, line.find_first_of(separators))).size());
    }
    if (!words.empty()) task(number, words);
  }
}

}  // namespace antipode

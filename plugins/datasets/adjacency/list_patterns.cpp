#include "plugins/datasets/adjacency/list_patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <span>

#include "plugins/datasets/text/values.hpp"

namespace antipode {
namespace {

using Lists = std::vector<Words>;
using Sign = std::optional<std::string>;
using WordSet = std::set<std::string_view>;

constexpr size_t fewest_that_tell = 3;

bool is_most(size_t part, size_t whole) { return part >= fewest_that_tell && 2 * part > whole; }
bool is_nearly_all(size_t part, size_t whole) {
  return part >= fewest_that_tell && 10 * part >= 9 * whole;
}

std::span<const std::string_view> items_of(const Words& list) { return std::span(list).subspan(1); }

bool is_mark(unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) == 0; }

// Names, addresses and codes have these, and other alphabets' letters.
bool is_usual_in_ids(unsigned char mark) {
  return mark >= 0x80 || mark == '_' || mark == '-' || mark == '.' || mark == '@';
}

// The place of the last mark in `word` that `other` lacks, or npos.
size_t own_mark(std::string_view word, std::string_view other) {
  for (size_t place = word.size(); place-- > 0;) {
    if (is_mark(word[place]) && other.find(word[place]) == std::string_view::npos) return place;
  }
  return std::string_view::npos;
}

// What stands between two words of a line, without spaces and quotes.
std::string gap_between(std::string_view word, std::string_view next) {
  std::string gap(word.data() + word.size(), next.data());
  std::erase_if(gap, [](char letter) { return letter == ' ' || letter == '"'; });
  return gap;
}

// As in 7,5;8,3 or [7, 5], [8, 3].
Sign grouped_items(const Lists& lists) {
  size_t with_gaps = 0;
  size_t grouped = 0;
  for (const Words& list : lists) {
    std::set<std::string> gaps;
    for (size_t n = 2; n < list.size(); ++n) gaps.insert(gap_between(list[n - 1], list[n]));
    with_gaps += list.size() > 3 ? 1 : 0;
    grouped += gaps.size() > 1 ? 1 : 0;
  }
  if (!is_most(grouped, with_gaps)) return std::nullopt;
  return "the words after the user have two kinds of separator, as groups of an item and its "
         "values do";
}

WordSet repeated_items(const Words& list) {
  WordSet seen;
  WordSet repeated;
  for (const std::string_view item : items_of(list)) {
    if (!seen.insert(item).second) repeated.insert(item);
  }
  return repeated;
}

// All lists have one length, and one id accounts for their repeats.
Sign padding(const Lists& lists) {
  std::map<std::string_view, size_t> repeating;
  size_t with_repeats = 0;
  for (const Words& list : lists) {
    if (list.size() != lists.front().size()) return std::nullopt;
    const WordSet repeated = repeated_items(list);
    with_repeats += repeated.empty() ? 0 : 1;
    for (const std::string_view item : repeated) ++repeating[item];
  }
  for (const auto& [item, count] : repeating) {
    if (is_nearly_all(count, with_repeats)) {
      return fmt::format("{} seems to pad the lines to one length", shown(item));
    }
  }
  return std::nullopt;
}

// As in 1=>7 8: a mark that the next word lacks cuts the first word into two parts that both vary.
// user_1 and user_2 share a part. A mark that is usual in ids counts only before a number.
Sign joined_user(const Lists& lists, bool usual_marks) {
  size_t with_items = 0;
  Words joined;
  WordSet heads;
  WordSet tails;
  for (const Words& list : lists) {
    if (list.size() < 2) continue;
    ++with_items;
    const size_t mark = own_mark(list[0], list[1]);
    if (mark == std::string_view::npos || is_usual_in_ids(list[0][mark]) != usual_marks) continue;
    const std::string_view tail = list[0].substr(mark + 1);
    if (usual_marks && !(all_digits(tail) && all_digits(list[1]))) continue;
    joined.push_back(list[0]);
    heads.insert(list[0].substr(0, mark));
    tails.insert(tail);
  }
  if (!is_nearly_all(joined.size(), with_items) || heads.size() < 2 || tails.size() < 2) {
    return std::nullopt;
  }
  return fmt::format("{} looks like a user joined to its first item", shown(joined.front()));
}

// As in 1 =>7 8, or 1 7 8. with its full stop.
Sign marked_ends(const Lists& lists) {
  size_t long_enough = 0;
  Words marked;
  for (const Words& list : lists) {
    if (list.size() < 3) continue;
    ++long_enough;
    if (is_mark(list[1].front()) && !is_mark(list[2].front())) {
      marked.push_back(list[1]);
    } else if (is_mark(list.back().back()) && !is_mark(list[list.size() - 2].back())) {
      marked.push_back(list.back());
    }
  }
  if (!is_nearly_all(marked.size(), long_enough)) return std::nullopt;
  return fmt::format("{} has punctuation that the other items lack", shown(marked.front()));
}

Sign repeats(const Lists& lists) {
  const auto repeating =
      std::ranges::count_if(lists, [](const Words& list) { return !repeated_items(list).empty(); });
  if (!is_most(static_cast<size_t>(repeating), lists.size())) return std::nullopt;
  return "most lines repeat a word, as they would with ratings or padding among the items";
}

// As in 1 7 5 8 3: every second word comes from a much smaller set.
Sign alternating_values(const Lists& lists) {
  WordSet items;
  WordSet values;
  for (const Words& list : lists) {
    if (list.size() % 2 == 0) return std::nullopt;
    for (size_t n = 1; n < list.size(); ++n) (n % 2 == 1 ? items : values).insert(list[n]);
  }
  if (values.empty() || 4 * values.size() > items.size()) return std::nullopt;
  return "every second word after the user has few values, as a rating has";
}

// As in 7-5, pear_5 or 7-8-9. Ids such as book_7 have few different beginnings.
Sign items_in_parts(const Lists& lists) {
  size_t count = 0;
  Words in_parts;
  WordSet heads;
  WordSet tails;
  bool numbers = true;
  for (const Words& list : lists) {
    for (const std::string_view item : items_of(list)) {
      ++count;
      const size_t mark = own_mark(item, ".");
      if (mark == std::string_view::npos || !is_number(item.substr(mark + 1))) continue;
      in_parts.push_back(item);
      heads.insert(item.substr(0, mark));
      tails.insert(item.substr(mark + 1));
      numbers &= is_digit(item.front());
    }
  }
  const bool varied = heads.size() > 1 && tails.size() > 1;
  if (!is_nearly_all(in_parts.size(), count) || !varied ||
      !(numbers || heads.size() > tails.size())) {
    return std::nullopt;
  }
  return fmt::format("{} looks like an item joined to a value or to other items",
                     shown(in_parts.front()));
}

}  // namespace

Sign sign_of_other_layout(const Lists& lists) {
  for (const auto find : {grouped_items, padding, marked_ends}) {
    if (Sign sign = find(lists)) return sign;
  }
  return joined_user(lists, false);
}

Sign doubt_about_ids(const Lists& lists) {
  for (const auto find : {repeats, alternating_values, items_in_parts}) {
    if (Sign sign = find(lists)) return sign;
  }
  return joined_user(lists, true);
}

}  // namespace antipode

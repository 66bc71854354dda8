#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

inline constexpr std::string_view layout_advice =
    "A line has to be USER ITEM ITEM ... or USER:ITEM ITEM ..., with no ratings, times or padding. "
    "Rewrite the file so, or as a table with a row for each pair";

// Finds the punctuation of another layout inside what would be read as ids, as in 7:4.5 or (7.
class IdShapes {
 public:
  // `words` are a line's user and items. Fails the line at once for joined numbers.
  void see(const Words& words, const Lines& lines);

  // One odd id may be a title. This fails if half of the lines have one.
  void raise(Lines& lines) const;

 private:
  static bool is_odd(std::string_view id, std::string& scheme);

  // The last word before a colon, which all ids such as track:7 share.
  std::string user_scheme_;
  std::string item_scheme_;
  uint64_t lists_ = 0;
  uint64_t odd_lists_ = 0;
  uint64_t first_odd_line_ = 0;
  std::string first_odd_id_;
};

}  // namespace antipode

// Signs of another layout that no single id shows, but many lists together do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/datasets/text/words.hpp"

namespace antipode {

// Each list is a user and its items, as views into one line. Both return a clause for a message.

// What lists of ids never have: items in groups, padding, or a word joined to another.
std::optional<std::string> sign_of_other_layout(const std::vector<Words>& lists);

// What they seldom have: repeats, values between the items, or ids in two parts.
std::optional<std::string> doubt_about_ids(const std::vector<Words>& lists);

}  // namespace antipode

#include "host/experiment/suggestion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>

namespace antipode::host {
namespace {

// Levenshtein's, blind to case.
size_t edit_distance(std::string_view from, std::string_view to) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t n = 1; n < row.size(); ++n) {
      const size_t replaced = diagonal + (lower(letter) == lower(to[n - 1]) ? 0 : 1);
      diagonal = row[n];
      row[n] = std::min({replaced, row[n] + 1, row[n - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_near(std::string_view wrong, std::string_view name) {
  return edit_distance(wrong, name) <= (std::max(wrong.size(), name.size()) + 2) / 3;
}

std::string suggestion(std::string_view wrong, const std::vector<std::string>& valid) {
  if (valid.empty()) return "there is none to choose from";
  const std::string& nearest = *std::ranges::min_element(
      valid, {}, [&](const std::string& name) { return edit_distance(wrong, name); });
  if (is_near(wrong, nearest)) return fmt::format("did you mean '{}'?", nearest);
  return fmt::format("choose from {}", fmt::join(std::set(valid.begin(), valid.end()), ", "));
}

}  // namespace antipode::host

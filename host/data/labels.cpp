#include "host/data/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr const char* rating_advice = "Set `min_rating` to the lowest rating that counts as a pair";

bool are_labels(const RatingsSeen& seen) {
  return seen.ones > 0 && (seen.zeros > 0) != (seen.minus_ones > 0) && seen.others == 0;
}

RatingsSeen joined(std::span<const RatingsSeen> files) {
  RatingsSeen all;
  for (const RatingsSeen& seen : files) {
    all.ones += seen.ones;
    all.zeros += seen.zeros;
    all.minus_ones += seen.minus_ones;
    all.others += seen.others;
    if (!all.first_negative) all.first_negative = seen.first_negative;
    if (!all.first_unrated) all.first_unrated = seen.first_unrated;
  }
  return all;
}

// A 0 is a pair only on a wider scale, such as 0 to 10, and a negative rating never is.
void check_all_are_pairs(std::span<const RatingsSeen> files) {
  const auto refuse = [](const RatingsSeen& seen, std::string_view fault) {
    throw InputError(fmt::format("{}: {}. {}", seen.source, fault, rating_advice));
  };
  const bool zero_on_scale = std::ranges::any_of(
      files, [](const RatingsSeen& seen) { return seen.zeros > 0 && seen.others > 0; });
  const RatingsSeen all = joined(files);
  for (const RatingsSeen& seen : files) {
    if (const auto& row = seen.first_negative) {
      refuse(seen, fmt::format("user '{}' gave item '{}' the rating {}, which may be a dislike",
                               row->user, row->item, row->rating));
    }
    if (seen.zeros == 0) continue;
    if (all.ones + all.others == 0) refuse(seen, "all its ratings are 0, which may mean no");
    if (are_labels(seen) || !zero_on_scale) {
      refuse(seen,
             "its ratings are only 0 and 1, as labels are, but another file has other ratings");
    }
    if (seen.others > 0 && all.ones > all.others) {
      refuse(seen,
             fmt::format(
                 "most of its ratings are 0 or 1, as labels are, with {} other values among them",
                 seen.others));
    }
  }
}

void keep_ones(Rows& rows) {
  FileSummary& file = rows.summary;
  file.labelled_no = rows.disliked.users.size();
  const RatingsSeen seen = joined(rows.ratings);
  const auto& unrated = seen.first_unrated;
  if (unrated && (seen.ones > 0 || file.labelled_no > 0)) {
    throw InputError(fmt::format(
        "{}: its rows are labelled yes or no, but that of user '{}' and item '{}' is not. Fill it "
        "in or remove the row",
        file.name, unrated->user, unrated->item));
  }
  if (rows.liked.users.empty()) {
    throw InputError(fmt::format("{}: none of its {} rows is labelled 1. Is it the right file?",
                                 file.name, file.labelled_no));
  }
}

void keep_all(Rows& rows) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  const RowList zeros = std::exchange(rows.disliked, {});
  append(rows.liked.users, zeros.users);
  append(rows.liked.items, zeros.items);
  append(rows.liked.times, zeros.times);
}

}  // namespace

void settle_labels(std::span<Rows> files) {
  std::vector<RatingsSeen> ratings;
  for (const Rows& rows : files) {
    ratings.insert(ratings.end(), rows.ratings.begin(), rows.ratings.end());
  }
  const bool labels = are_labels(joined(ratings));
  if (!labels) check_all_are_pairs(ratings);
  for (Rows& rows : files) (labels ? keep_ones : keep_all)(rows);
}

}  // namespace antipode::host

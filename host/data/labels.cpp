#include "host/data/labels.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

bool are_labels(const RatingsSeen& seen) {
  return seen.one && seen.zero != seen.minus_one && !seen.other;
}

void keep_ones(Rows& rows) {
  FileSummary& file = rows.summary;
  file.labelled_no = rows.disliked.users.size();
  const auto& unrated = rows.ratings.first_unrated;
  if (unrated && (rows.ratings.one || file.labelled_no > 0)) {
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
  constexpr const char* advice = "Set `min_rating` to the lowest rating that counts as a pair";
  if (const auto& row = rows.ratings.first_negative) {
    throw InputError(
        fmt::format("{}: user '{}' gave item '{}' the rating {}, which may be a dislike. {}",
                    rows.summary.name, row->user, row->item, row->rating, advice));
  }
  if (are_labels(rows.ratings)) {
    throw InputError(fmt::format(
        "{}: its ratings are only 0 and 1, as labels are, but another file has other ratings. {}",
        rows.summary.name, advice));
  }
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
  RatingsSeen all;
  for (const Rows& rows : files) {
    all.one |= rows.ratings.one;
    all.zero |= rows.ratings.zero;
    all.minus_one |= rows.ratings.minus_one;
    all.other |= rows.ratings.other;
  }
  for (Rows& rows : files) (are_labels(all) ? keep_ones : keep_all)(rows);
}

}  // namespace antipode::host

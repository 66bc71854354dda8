#include "host/data/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "host/data/pair_files.hpp"
#include "host/data/preset_files.hpp"
#include "host/data/split.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

CleaningStep cleaning_step(std::string name, const Pairs& pairs, size_t items) {
  CleaningStep step{std::move(name), 0, 0, pairs.size()};
  for (size_t user = 0; user < pairs.items.size(); ++user) {
    step.users += pairs.items[user].empty() ? 0 : 1;
  }
  step.items = items - static_cast<size_t>(std::ranges::count(item_degrees(pairs.items, items), 0));
  return step;
}

// `cause` is what would give each replicate the same test pairs.
void refuse_replicates(const SplitSpec& split, std::string_view cause, std::string_view advice) {
  if (split.repeats < 2 && split.repeat == 0 && split.folds < 2) return;
  throw InputError(
      fmt::format("`{0}` would give the same test set each time, since {1}. {2}, or "
                  "remove `{0}`",
                  split.folds < 2 ? "repeats" : "folds", cause, advice));
}

void refuse_replicates_by_time(const SplitSpec& split) {
  refuse_replicates(split, "the latest pairs are held out", R"(Set split.method = "random")");
}

// What can be told without reading a file.
void check_split(const DatasetSpec& spec, const SplitSpec& split) {
  if (has_given_test(spec, split)) {
    refuse_replicates(split, spec.test.string() + " is given",
                      "Set split.pool = true to join the files and split them anew");
  }
  if (split.method == SplitMethod::temporal || split.method == SplitMethod::global_time) {
    refuse_replicates_by_time(split);
  }
  if (split.folds > 1 && split.method == SplitMethod::leave_one_out) {
    throw InputError(
        R"(`folds` shares out all of a user's pairs, and leave_one_out takes one. Set split.method = "random", or use `repeats`)");
  }
  if (split.fold >= std::max(split.folds, 1U)) {
    throw InputError(fmt::format("there is no fold {} among {}", split.fold, split.folds));
  }
}

void clean(const DatasetSpec& spec, Pairs& pairs, Parts& parts) {
  const FileSummary& file = parts.files.front();
  const CleaningStep distinct = cleaning_step("duplicates", pairs, parts.item_ids.size());
  if (spec.min_rating || file.labelled_no > 0) {
    parts.steps.push_back(
        {spec.min_rating ? fmt::format("min_rating = {}", *spec.min_rating) : "labels",
         distinct.users, distinct.items, distinct.pairs + file.duplicates});
  }
  parts.steps.push_back(distinct);

  const uint32_t user_core = spec.user_core.value_or(spec.core);
  const uint32_t item_core = spec.item_core.value_or(spec.core);
  if (std::max(user_core, item_core) < 2) return;
  const std::string setting =
      user_core == item_core ? fmt::format("core = {}", user_core)
                             : fmt::format("user_core = {}, item_core = {}", user_core, item_core);
  keep_core(pairs, parts.item_ids.size(), user_core, item_core);
  if (pairs.size() == 0) {
    throw InputError(
        fmt::format("{}: {} removes all {} pairs of its {} users and {} items. Lower it", file.name,
                    setting, distinct.pairs, distinct.users, distinct.items));
  }
  parts.steps.push_back(cleaning_step(setting, pairs, parts.item_ids.size()));
}

// No model knows them, so their scores would only dilute every method's alike.
void drop_late_users(const Lists& train, Parts& parts) {
  for (size_t user = 0; user < train.size(); ++user) {
    const bool held_out = !parts.validation[user].empty() || !parts.test[user].empty();
    parts.unscored_users += held_out && train[user].empty() ? 1 : 0;
  }
  for (const auto& [name, part] :
       {std::pair{"test", &parts.test}, {"validation", &parts.validation}}) {
    Pairs held{std::move(*part), {}};
    const uint64_t dropped =
        held.retain([&](uint32_t user, uint64_t /*index*/) { return !train[user].empty(); });
    if (dropped > 0 && held.size() == 0) {
      throw InputError(fmt::format(
          "{}: no {} pair is left, since all {} are of users with no training pair before the cut. "
          "That happens where the times follow the users, as with time = \"row\" in a file that "
          "is sorted by user. Move the cut, or set split.method = \"temporal\"",
          parts.files.front().name, name, dropped));
    }
    parts.unscored_pairs += dropped;
    *part = std::move(held.items);
  }
}

void split_files(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime,
                 PairFiles& files, Parts& parts) {
  const SplitContext context{split, files.by_time, parts.user_ids, parts.item_ids, runtime.pool};
  const auto cut = [&](std::optional<Pairs>& given, HeldOutPart which) {
    if (given) return Cut{std::move(given->items), "given file"};
    try {
      return hold_out(files.main, which, context);
    } catch (const InputError& error) {
      throw InputError(parts.files.front().name + ": " + error.what());
    }
  };
  Cut test = cut(files.test, HeldOutPart::test);
  Cut validation = cut(files.validation, HeldOutPart::validation);
  parts.test = std::move(test.items);
  parts.test_ties = test.tied_users;
  parts.validation = std::move(validation.items);
  parts.validation_ties = validation.tied_users;
  if (files.by_time && split.method == SplitMethod::global_time) {
    drop_late_users(files.main.items, parts);
  }

  if (split.pool && !spec.test.empty()) parts.protocol += "given files pooled; ";
  if (files.by_time && spec.time_by_row) parts.protocol += "time by row; ";
  parts.protocol += fmt::format("test: {}; validation: {}", test.rule, validation.rule);
  if (parts.unscored_users > 0) {
    parts.protocol +=
        fmt::format("; users with no earlier pair, not scored: {}", parts.unscored_users);
  }
}

// Goes by the training pairs alone: a held-out pair that cancelled a dislike would show as a gap.
// Under a split by time, a dislike after the last training pair is knowledge of the future.
Lists known_dislikes(PairFiles& files, SplitMethod method) {
  Pairs& dislikes = files.dislikes;
  const Pairs& train = files.main;
  subtract(dislikes, train.items);
  if (!files.by_time) return std::move(dislikes.items);

  std::vector<double> latest(train.items.size(), -std::numeric_limits<double>::infinity());
  for (size_t user = 0; user < latest.size(); ++user) {
    for (const double time :
         std::span(train.times).subspan(train.items.offsets[user], train.items[user].size())) {
      latest[user] = std::max(latest[user], time);
    }
  }
  const bool global = method == SplitMethod::global_time;
  if (global) std::ranges::fill(latest, std::ranges::max(latest));
  // A user's own cut may fall among equal times, and leave held-out pairs beside their dislikes.
  dislikes.retain([&](uint32_t user, uint64_t index) {
    return global ? dislikes.times[index] <= latest[user] : dislikes.times[index] < latest[user];
  });
  return std::move(dislikes.items);
}

}  // namespace

Parts load_parts(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime) {
  check_split(spec, split);
  if (!spec.preset.empty()) provide_preset(find_preset(spec.preset), spec.reader, runtime);
  Parts parts;
  PairFiles files = read_files(spec, split, runtime, parts);
  if (files.by_time) refuse_replicates_by_time(split);
  clean(spec, files.main, parts);
  split_files(spec, split, runtime, files, parts);
  if (spec.with_dislikes) parts.dislikes = known_dislikes(files, split.method);
  if (spec.with_times) parts.train_times = std::move(files.main.times);
  parts.train = std::move(files.main.items);
  return parts;
}

}  // namespace antipode::host

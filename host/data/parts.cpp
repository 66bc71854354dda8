#include "host/data/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "host/data/pairs.hpp"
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

void require_times(const Rows& rows, SplitMethod method) {
  const size_t untimed = rows.users.size() - rows.times.size();
  if (untimed == 0 || (rows.times.empty() && method == SplitMethod::leave_one_out)) return;
  throw InputError(fmt::format(
      "{}: {} of its {} rows have no time, and the split holds out each user's latest pairs. Say "
      "where the times are, or set split.method = \"random\"",
      rows.summary.name, untimed, rows.users.size()));
}

// The files of a data set, each as distinct pairs in one numbering.
struct Files {
  Pairs main;
  std::optional<Pairs> validation;
  std::optional<Pairs> test;
};

Files read_files(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime,
                 Parts& parts) {
  const bool splits = spec.test.empty() || (spec.validation.empty() && split.validation > 0);
  const bool by_time = splits && split.method != SplitMethod::random;
  RowReader reader(spec, runtime);
  Rows main = reader.read(spec.train.empty() ? spec.path : spec.train, by_time);
  if (by_time) require_times(main, split.method);
  parts.steps.push_back({"read", reader.users().size(), reader.items().size(), main.summary.rows});
  std::optional<Rows> validation;
  std::optional<Rows> test;
  if (!spec.validation.empty()) validation = reader.read(spec.validation, false);
  if (!spec.test.empty()) test = reader.read(spec.test, false);

  SortedIds users = reader.users().sorted();
  SortedIds items = reader.items().sorted();
  Files files;
  // A pair stays in the first of train, validation and test that has it.
  const auto clean = [&](Rows& rows) {
    FileSummary& file = parts.files.emplace_back(rows.summary);
    Pairs pairs = distinct_pairs(std::move(rows), users, items, runtime.pool);
    file.duplicates = file.rows - file.below_min_rating - pairs.size();
    if (files.main.size() > 0) file.overlap += subtract(pairs, files.main.items);
    if (files.validation) file.overlap += subtract(pairs, files.validation->items);
    if (file.overlap > 0) {
      runtime.log(fmt::format("{}: {} of its {} pairs are in an earlier part too, and stay there",
                              file.name, file.overlap, file.overlap + pairs.size()));
    }
    return pairs;
  };
  files.main = clean(main);
  if (validation) files.validation = clean(*validation);
  if (test) files.test = clean(*test);
  parts.user_ids = std::move(users.ids);
  parts.item_ids = std::move(items.ids);
  return files;
}

}  // namespace

Parts load_parts(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime) {
  if (!spec.preset.empty()) provide_preset(find_preset(spec.preset), spec.reader, runtime);
  Parts parts;
  Files files = read_files(spec, split, runtime, parts);
  Pairs& pairs = files.main;
  const FileSummary& file = parts.files.front();

  const CleaningStep distinct = cleaning_step("duplicates", pairs, parts.item_ids.size());
  if (spec.min_rating) {
    parts.steps.push_back({fmt::format("min_rating = {}", *spec.min_rating), distinct.users,
                           distinct.items, distinct.pairs + file.duplicates});
  }
  parts.steps.push_back(distinct);
  if (spec.core > 1) {
    keep_core(pairs, parts.item_ids.size(), spec.core);
    if (pairs.size() == 0) {
      throw InputError(
          fmt::format("{}: core = {} removes all {} pairs of its {} users and {} items. Lower it",
                      file.name, spec.core, distinct.pairs, distinct.users, distinct.items));
    }
    parts.steps.push_back(
        cleaning_step(fmt::format("core = {}", spec.core), pairs, parts.item_ids.size()));
  }

  const auto part = [&](std::optional<Pairs>& given, HeldOutPart which) {
    return given ? std::move(given->items)
                 : hold_out(pairs, which, split, parts.user_ids, runtime.pool);
  };
  parts.test = part(files.test, HeldOutPart::test);
  parts.validation = part(files.validation, HeldOutPart::validation);
  parts.train = std::move(pairs.items);
  return parts;
}

}  // namespace antipode::host

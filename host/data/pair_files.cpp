#include "host/data/pair_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/data/labels.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

std::vector<std::filesystem::path> main_paths(const DatasetSpec& spec, const SplitSpec& split) {
  if (!spec.files.empty()) return spec.files;
  std::vector paths{spec.train.empty() ? spec.path : spec.train};
  for (const std::filesystem::path& path : {spec.validation, spec.test}) {
    if (split.pool && !path.empty()) paths.push_back(path);
  }
  return paths;
}

// Version 0.1 took each word of a list for an id, whatever it looked like.
DatasetSpec with_first_rules(DatasetSpec spec) {
  if (spec.reader.plugin->name() != "adjacency") return spec;
  Value& first = spec.reader.settings["first"];
  const auto* chosen = std::get_if<std::string>(&first.held);
  if (chosen == nullptr || *chosen != "count") first = {std::string("verbatim")};
  return spec;
}

bool is_untimed(double time) { return std::isnan(time); }

// `purpose` says what needs them.
void require_times(const Rows& rows, std::string_view purpose, const SortedIds& users,
                   const SortedIds& items) {
  const RowList& list = rows.liked;
  const auto untimed = static_cast<size_t>(std::ranges::count_if(list.times, is_untimed));
  if (untimed == 0) return;
  const size_t row = std::ranges::find_if(list.times, is_untimed) - list.times.begin();
  throw InputError(fmt::format(
      "{}: {} of its {} rows have no time, and {}. {}", rows.summary.name, untimed,
      list.times.size(), purpose,
      untimed == list.times.size()
          ? R"(Set `time` to their column or, if the rows are in order of time, to "row")"
          : fmt::format("Fill them in or remove the rows; the first has user '{}' and item '{}'",
                        users.ids[users.places[list.users[row]]],
                        items.ids[items.places[list.items[row]]])));
}

}  // namespace

PairFiles read_files(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime,
                     Parts& parts) {
  PairFiles files;
  files.by_time = split.method != SplitMethod::random &&
                  (!has_given_test(spec, split) || cuts_validation(spec, split));
  const bool strict = split.rules > 1;
  const TimeUse times = strict ? TimeUse::kept_and_checked : TimeUse::kept;
  const DatasetSpec as_read = strict ? spec : with_first_rules(spec);
  RowReader reader(as_read, strict, runtime);
  std::vector<Rows> rows;
  rows.push_back(reader.read(main_paths(spec, split),
                             files.by_time || spec.with_times ? times : TimeUse::none));
  parts.steps.push_back(
      {"read", reader.users().size(), reader.items().size(), rows[0].summary.records()});
  if (has_given_validation(spec, split))
    rows.push_back(reader.read({spec.validation}, TimeUse::none));
  if (has_given_test(spec, split)) rows.push_back(reader.read({spec.test}, TimeUse::none));
  if (!spec.min_rating) settle_labels(rows);

  SortedIds users = reader.users().sorted();
  SortedIds items = reader.items().sorted();
  Rows& main = rows.front();
  if (spec.with_times) require_times(main, "a sampler asks for them", users, items);
  if (files.by_time && split.method == SplitMethod::leave_one_out &&
      std::ranges::all_of(main.liked.times, is_untimed)) {
    files.by_time = false;
    main.liked.times = std::vector<double>();
    runtime.log(main.summary.name +
                ": no row has a time, so leave_one_out holds out a random pair of each user. If "
                "the rows are in order of time, set time = \"row\"");
  }
  if (files.by_time) require_times(main, "the split holds out the latest pairs", users, items);
  if (spec.with_dislikes) {
    std::ranges::replace_if(main.disliked.times, is_untimed,
                            std::numeric_limits<double>::infinity());
    files.dislikes = distinct_pairs(std::move(main.disliked), users, items, runtime.pool);
  }

  // A pair stays in the first of train, validation and test that has it.
  const auto clean = [&](Rows& read) {
    FileSummary& file = parts.files.emplace_back(read.summary);
    read.disliked = {};
    Pairs pairs = distinct_pairs(std::move(read.liked), users, items, runtime.pool);
    file.duplicates = file.records() - file.dislikes() - pairs.size();
    if (files.main.size() > 0) file.overlap += subtract(pairs, files.main.items);
    if (files.validation) file.overlap += subtract(pairs, files.validation->items);
    if (file.labelled_no > 0) {
      runtime.log(fmt::format("{}: {} of its {} rows are labelled 0 or -1, and are dislikes",
                              file.name, file.labelled_no, file.records()));
    }
    if (file.overlap > 0) {
      runtime.log(fmt::format("{}: {} of its {} pairs are in an earlier part too, and stay there",
                              file.name, file.overlap, file.overlap + pairs.size()));
    }
    return pairs;
  };
  files.main = clean(main);
  if (has_given_validation(spec, split)) files.validation = clean(rows[1]);
  if (has_given_test(spec, split)) files.test = clean(rows.back());
  parts.user_ids = std::move(users.ids);
  parts.item_ids = std::move(items.ids);
  return files;
}

}  // namespace antipode::host

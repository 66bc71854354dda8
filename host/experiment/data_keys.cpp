#include "host/experiment/data_keys.hpp"

#include <fmt/core.h>

#include <array>

#include "host/data/time_text.hpp"
#include "host/experiment/key.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {
namespace {

bool cuts(const SplitSpec& split, const DatasetSpec& dataset) {
  return !has_given_test(dataset, split) || cuts_validation(dataset, split);
}

bool cuts_test_at_time(const SplitSpec& split, const DatasetSpec& dataset) {
  return split.method == SplitMethod::global_time && split.test_from &&
         !has_given_test(dataset, split);
}

bool cuts_validation_at_time(const SplitSpec& split, const DatasetSpec& dataset) {
  return split.method == SplitMethod::global_time && split.validation_from &&
         !has_given_validation(dataset, split);
}

const Keys<SplitSpec, DatasetSpec>& split_keys() {
  static const Keys<SplitSpec, DatasetSpec> keys{{
      {Parameter::choice("method", {"random", "temporal", "leave_one_out", "global_time"}, ""),
       &SplitSpec::method, cuts},
      {Parameter::real("test", 0, "").above(0, 0.99), &SplitSpec::test,
       [](const SplitSpec& split, const DatasetSpec& dataset) {
         return !has_given_test(dataset, split) && split.method != SplitMethod::leave_one_out &&
                split.folds < 2 && !cuts_test_at_time(split, dataset);
       }},
      {Parameter::real("validation", 0, "").within(0, 0.99), &SplitSpec::validation,
       [](const SplitSpec& split, const DatasetSpec& dataset) {
         return !has_given_validation(dataset, split) && !cuts_validation_at_time(split, dataset);
       }},
      {Parameter::real("test_from", 0, ""), &SplitSpec::test_from, cuts_test_at_time},
      {Parameter::real("validation_from", 0, ""), &SplitSpec::validation_from,
       cuts_validation_at_time},
      // Under `temporal` it only breaks ties, and stored runs of version 0.1 lack it.
      {whole_number("seed", 0, unbounded), &SplitSpec::seed,
       [](const SplitSpec& split, const DatasetSpec& dataset) {
         return cuts(split, dataset) && split.method != SplitMethod::global_time &&
                (split.method != SplitMethod::temporal || split.seed != 0);
       }},
      {whole_number("repeats", 1, 1000), &SplitSpec::repeats,
       [](const SplitSpec& split, const DatasetSpec&) { return split.repeats > 1; }},
      {whole_number("folds", 2, 1000), &SplitSpec::folds,
       [](const SplitSpec& split, const DatasetSpec&) { return split.folds > 1; }},
      {Parameter::boolean("pool", false, ""), &SplitSpec::pool,
       [](const SplitSpec& split, const DatasetSpec& dataset) {
         return split.pool && !dataset.test.empty();
       }},
  }};
  return keys;
}

// They take a date in place of a number.
constexpr std::array time_keys{"test_from", "validation_from"};

void read_dates(Entry& times) {
  for (Entry& each : times.elements()) {
    const auto* text = each.as<std::string>();
    if (text == nullptr) continue;
    const auto time = parse_time(*text);
    if (!time) {
      each.place.refuse(
          fmt::format("'{}' is {}, but takes a date such as 2024-01-31 or 2024-01-31T23:59:00, or "
                      "a number in the file's own unit of time",
                      times.key, each.shown()));
    }
    each.scalar = {*time};
  }
}

bool has_global_time(const Entry& table) {
  const Entry* method = table.find("method");
  return method != nullptr && std::ranges::any_of(method->elements(), [](const Entry& each) {
           return each.as<std::string>() != nullptr && *each.as<std::string>() == "global_time";
         });
}

}  // namespace

Schema split_schema() { return {"[split]", {}, split_keys().declared()}; }

Grid split_grid(Entry table, const Resolver& resolver) {
  split_schema().check_keys(table);
  for (const char* key : time_keys) {
    Entry* times = table.find(key);
    if (times == nullptr) continue;
    if (!has_global_time(table)) {
      times->place.refuse(fmt::format(R"('{}' needs method = "global_time")", key));
    }
    read_dates(*times);
  }
  return {table, split_schema(), resolver};
}

SplitSpec split_spec(const Combination& combination) { return split_keys().spec(combination); }

Json split_params(const SplitSpec& split, const DatasetSpec& dataset) {
  Json fields = split_keys().params(split, dataset);
  // Any share above 0 holds out one pair of each user.
  if (split.method == SplitMethod::leave_one_out && fields.value("validation", 0.0) > 0) {
    fields["validation"] = 1;
  }
  for (const char* key : time_keys) {
    if (fields.contains(key)) fields[key] = time_text(fields[key]);
  }
  return fields;
}

SplitSpec split_from_params(Json params, const Place& place, const Resolver& resolver) {
  if (params.value("validation", 0.0) == 1) params.erase("validation");
  return split_spec(
      split_grid(entry_from_json(params, "split", place), resolver).combinations().front());
}

}  // namespace antipode::host

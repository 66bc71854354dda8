#include "host/experiment/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include "host/experiment/checked_value.hpp"
#include "host/experiment/suggestion.hpp"

namespace antipode::host {
namespace {

template <class Number>
void take_number(Combination& combination, const std::string& key, Number& number) {
  using Held = std::conditional_t<std::is_integral_v<Number>, int64_t, double>;
  if (const auto given = combination.take<Held>(key)) number = static_cast<Number>(*given);
}

template <class Enum>
void take_enumerator(Combination& combination, const std::string& key,
                     const std::vector<const char*>& names, Enum& value) {
  if (const auto given = combination.take<std::string>(key)) {
    value = static_cast<Enum>(std::find(names.begin(), names.end(), *given) - names.begin());
  }
}

template <class Enum>
std::string json_enumerator(const std::vector<const char*>& names, Enum value) {
  return json_string(names.at(static_cast<size_t>(value)));
}

std::vector<Metric> checked_metrics(const Entry& list) {
  constexpr size_t max_metrics = 500;
  if (list.elements().size() > max_metrics) {
    list.place.refuse(fmt::format("'metrics' lists over {} metrics", max_metrics));
  }
  std::vector<Metric> metrics;
  for (const Entry& entry : checked_elements(list)) {
    const std::string text = checked_name(entry);
    const std::optional<Metric> metric = parse_metric(text);
    if (!metric) {
      const std::vector<std::string> kinds(metric_kind_names.begin(), metric_kind_names.end());
      const std::string kind = text.substr(0, text.find('@'));
      entry.place.refuse(fmt::format(
          "{} is no metric, which is NAME@K with a K of at least 1; {}", entry.shown(),
          parse_metric(kind + "@1") ? "write it like \"ndcg@10\"" : suggestion(kind, kinds)));
    }
    if (std::ranges::count(metrics, *metric) > 0) {
      entry.place.refuse(fmt::format("'metrics' lists {} twice", metric->name()));
    }
    metrics.push_back(*metric);
  }
  return metrics;
}

}  // namespace

SplitSpec split_spec(Combination combination) {
  SplitSpec split;
  take_enumerator(combination, "method", method_names, split.method);
  take_number(combination, "test", split.test);
  take_number(combination, "validation", split.validation);
  take_number(combination, "seed", split.seed);
  return split;
}

TrainSpec train_spec(Combination combination) {
  TrainSpec train;
  take_number(combination, "epochs", train.epochs);
  take_number(combination, "batch_size", train.batch_size);
  take_enumerator(combination, "positives", positives_names, train.positives);
  take_number(combination, "max_positives", train.max_positives);
  take_number(combination, "negatives", train.negatives);
  take_number(combination, "patience", train.patience);
  return train;
}

EvalSpec eval_spec(const Entry& table, const Surroundings& surroundings) {
  const Grid grid(table, eval_schema(), surroundings);
  EvalSpec eval;
  for (const Entry& entry : table.children) {
    if (entry.key == "metrics") {
      eval.metrics = checked_metrics(entry);
    } else if (entry.elements().size() > 1) {
      entry.place.refuse(fmt::format("'{}' takes one value: [eval] has no axes", entry.key));
    }
  }
  Combination combination = grid.combinations().front();
  take_number(combination, "every", eval.every);
  take_enumerator(combination, "select", select_names, eval.select);
  take_enumerator(combination, "cold", cold_names, eval.cold);
  return eval;
}

std::string split_params(const SplitSpec& split, const DatasetSpec& dataset) {
  const bool by_share = split.method != SplitMethod::leave_one_out;
  const bool cuts_test = dataset.test.empty();
  const bool cuts_validation = dataset.validation.empty() && split.validation > 0;
  JsonFields fields;
  if (cuts_test && by_share) fields["test"] = json_value({split.test});
  if (dataset.validation.empty()) {
    fields["validation"] = cuts_validation && !by_share ? "1" : json_value({split.validation});
  }
  if (cuts_test || cuts_validation) {
    fields["method"] = json_enumerator(method_names, split.method);
    if (split.method != SplitMethod::temporal) fields["seed"] = fmt::to_string(split.seed);
  }
  return json_object(fields);
}

std::string train_params(const RunSpec& run) {
  if (!run.sampler) return json_object({});
  const TrainSpec& train = run.train;
  JsonFields fields{{"epochs", fmt::to_string(train.epochs)},
                    {"batch_size", fmt::to_string(train.batch_size)},
                    {"positives", json_enumerator(positives_names, train.positives)},
                    {"negatives", fmt::to_string(train.negatives)}};
  if (train.positives == PositivesScheme::capped) {
    fields["max_positives"] = fmt::to_string(train.max_positives);
  }
  if (run.eval.select != Select::last) fields["patience"] = fmt::to_string(train.patience);
  return json_object(fields);
}

std::string eval_params(const RunSpec& run) {
  JsonFields fields{{"cold", json_enumerator(cold_names, run.eval.cold)},
                    {"metric", json_string(run.eval.metrics.front().name())}};
  if (run.sampler) {
    // It shapes the curve even where the last epoch is taken.
    fields["every"] = fmt::to_string(run.eval.every);
    fields["select"] = json_enumerator(select_names, run.eval.select);
  }
  return json_object(fields);
}

}  // namespace antipode::host

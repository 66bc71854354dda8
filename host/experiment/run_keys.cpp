#include "host/experiment/run_keys.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "host/experiment/key.hpp"
#include "host/experiment/suggestion.hpp"

namespace antipode::host {
namespace {

const Keys<TrainSpec, EvalSpec>& train_keys() {
  static const Keys<TrainSpec, EvalSpec> keys{{
      {whole_number("epochs", 1), &TrainSpec::epochs},
      {whole_number("batch_size", 1), &TrainSpec::batch_size},
      {Parameter::choice("positives", {"by_user", "by_pair", "capped"}, ""), &TrainSpec::positives},
      {whole_number("max_positives", 1), &TrainSpec::max_positives,
       [](const TrainSpec& train, const EvalSpec&) {
         return train.positives == PositivesScheme::capped;
       }},
      {negatives_key(), &TrainSpec::negatives},
      {whole_number("patience", 0), &TrainSpec::patience,
       [](const TrainSpec&, const EvalSpec& eval) { return eval.select != Select::last; }},
  }};
  return keys;
}

const Keys<EvalSpec, RunSpec>& eval_keys() {
  constexpr auto if_it_trains = [](const EvalSpec&, const RunSpec& run) { return run.trains(); };
  static const Keys<EvalSpec, RunSpec> keys{{
      // It shapes the curve even where the last epoch is taken.
      {whole_number("every", 1), &EvalSpec::every, if_it_trains},
      {Parameter::choice("select", {"validation", "last", "test"}, ""), &EvalSpec::select,
       if_it_trains},
      {Parameter::choice("cold", {"miss", "drop"}, ""), &EvalSpec::cold},
  }};
  return keys;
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

Schema train_schema() { return {"[train]", {}, train_keys().declared()}; }
Schema eval_schema() { return {"[eval]", {"metrics"}, eval_keys().declared()}; }
Parameter negatives_key() { return whole_number("negatives", 1, 65536); }

TrainSpec train_spec(const Combination& combination) { return train_keys().spec(combination); }

EvalSpec eval_spec(const Entry& table, const Resolver& resolver) {
  const Grid grid(table, eval_schema(), resolver);
  for (const Entry& entry : table.children) {
    if (entry.key != "metrics" && entry.elements().size() > 1) {
      entry.place.refuse(fmt::format("'{}' takes one value: [eval] has no axes", entry.key));
    }
  }
  EvalSpec eval = eval_keys().spec(grid.combinations().front());
  if (const Entry* metrics = table.find("metrics")) eval.metrics = checked_metrics(*metrics);
  return eval;
}

Json train_params(const RunSpec& run) {
  if (!run.trains()) return Json::object();
  Json fields = train_keys().params(run.train, run.eval);
  if (!run.sampler) fields.erase("negatives");
  return fields;
}

Json eval_params(const RunSpec& run) {
  Json fields = eval_keys().params(run.eval, run);
  fields["metric"] = run.eval.metrics.front().name();
  return fields;
}

}  // namespace antipode::host

#include "host/report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/system/input_error.hpp"

namespace antipode::host::report {
namespace {

void check_options(const ExperimentRecord& experiment, const ComparisonOptions& options) {
  if (experiment.settings.empty()) {
    throw InputError(fmt::format("'{}' has no runs: `antipode run` adds them", experiment.name));
  }
  if (options.baseline) require_sampler(experiment, *options.baseline, "baseline");
  if (options.metric && std::ranges::count(experiment.metrics, *options.metric) == 0) {
    throw InputError(fmt::format("'{}' has no metric '{}'; it has: {}", experiment.name,
                                 *options.metric, fmt::join(experiment.metrics, ", ")));
  }
}

void add_rows(Comparison& comparison, bool all_settings) {
  const ComparisonGroup& group = comparison.group;
  // A reader must also see where the samplers were trained differently from each other.
  Configurations trained = group.all();
  std::erase_if(trained, [](const Configuration* setting) { return setting->is_control(); });
  std::set<std::string> training_axes = varying_keys(trained);
  std::erase_if(training_axes, [](const std::string& key) { return !is_training_key(key); });

  for (const Configurations& label : group.labels) {
    const bool is_control = label.front()->is_control();
    std::set<std::string> keys = varying_keys(label);
    if (!is_control) keys.insert(training_axes.begin(), training_axes.end());
    const Pick pick = pick_on_validation(label, comparison.metrics.front());
    const bool picks = group.has_validation && label.size() > 1 && !pick.setting->runs.empty();
    for (const Configuration* setting : label) {
      const bool is_pick = setting == pick.setting;
      if (!is_pick && !all_settings && group.has_validation) continue;
      if (is_pick && !is_control && setting->sampler == comparison.baseline_label) {
        comparison.baseline_row = comparison.rows.size();
      }
      ComparisonRow& row = comparison.rows.emplace_back();
      row.setting = setting;
      row.axes = fmt::to_string(fmt::join(assignments(setting->params, keys, true), ", "));
      row.rivals = label.size();
      row.picked = picks && is_pick;
      row.left_out = row.picked ? pick.left_out : 0;
    }
  }
}

void read_curves(const Records& records, Comparison& comparison) {
  for (ComparisonRow& row : comparison.rows) {
    if (row.setting->is_control()) continue;
    const int64_t limit = std::strtoll(row.setting->param("train.epochs").c_str(), nullptr, 10);
    for (const RunRecord& run : row.setting->runs) {
      row.curves.push_back(
          records.curve(run, comparison.watched_split(), comparison.metrics.front()));
      if (still_improving(row.curves.back(), limit)) ++row.improving;
    }
  }
}

Convergence convergence_against(const ComparisonRow& baseline, const ComparisonRow& row) {
  std::vector<CurvePair> pairs;
  for (size_t index = 0; index < row.curves.size(); ++index) {
    if (const auto* partner = baseline.setting->run_of(row.setting->runs[index].replicate)) {
      const auto place = static_cast<size_t>(partner - baseline.setting->runs.data());
      pairs.push_back({&row.curves[index], &baseline.curves[place]});
    }
  }
  return measure_convergence(pairs);
}

void measure_against(const ComparisonRow& baseline, Comparison& comparison) {
  std::map<std::string, std::vector<Gain*>> families;
  for (ComparisonRow& row : comparison.rows) {
    row.convergence = convergence_against(baseline, row);
    if (&row == &baseline || row.setting->is_control()) continue;
    for (const std::string& metric : comparison.metrics) {
      row.gains[metric] = gain_over(*baseline.setting, *row.setting, &RunRecord::test, metric);
      families[metric].push_back(&row.gains[metric]);
    }
  }
  for (const auto& [metric, family] : families) correct_together(family);
}

}  // namespace

void require_sampler(const ExperimentRecord& experiment, const std::string& label,
                     const char* option) {
  std::set<std::string> samplers;
  for (const Configuration& setting : experiment.settings) {
    if (!setting.is_control()) samplers.insert(setting.sampler);
  }
  if (samplers.contains(label)) return;
  throw InputError(fmt::format("'{}' has no sampler '{}'; give --{} one of: {}", experiment.name,
                               label, option, fmt::join(samplers, ", ")));
}

std::string ComparisonRow::name() const {
  if (rivals == 1 || picked) return setting->label();
  return fmt::format("{} ({})", setting->label(), axes);
}

bool Comparison::selects_on_test() const {
  return !group.first().is_control() && group.first().param("eval.select") == "test";
}

std::vector<Comparison> compare(const Records& records, const ComparisonOptions& options) {
  const ExperimentRecord& experiment = records.experiment();
  check_options(experiment, options);
  std::vector<Comparison> comparisons;
  for (ComparisonGroup& group : comparison_groups(experiment)) {
    Comparison& comparison = comparisons.emplace_back();
    comparison.metrics = {group.first().param("eval.metric")};
    for (const std::string& metric : experiment.metrics) {
      if (metric != comparison.metrics.front()) comparison.metrics.push_back(metric);
    }
    comparison.number = comparisons.size();
    comparison.has_cpu_seconds = experiment.has_cpu_seconds;
    comparison.group = std::move(group);
    comparison.tested_metric = options.metric.value_or(comparison.metrics.front());
    comparison.baseline_label = options.baseline.value_or(experiment.baseline);
    add_rows(comparison, options.all_settings);
    read_curves(records, comparison);
    if (const ComparisonRow* baseline = comparison.baseline()) {
      measure_against(*baseline, comparison);
    }
  }
  return comparisons;
}

}  // namespace antipode::host::report

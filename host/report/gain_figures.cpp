#include <fmt/core.h>

#include <algorithm>

#include "host/report/caveats.hpp"
#include "host/report/figure.hpp"

namespace antipode::host::report {
namespace {

std::vector<DotKey> gain_keys() {
  return {{"higher (Holm p < 0.05)", Ink::blue, true},
          {"lower", Ink::vermilion, true},
          {"unclear", Ink::muted, false}};
}

std::optional<Dot> gain_dot(const Gain& gain) {
  if (!gain.has_percent()) return std::nullopt;
  const double difference = gain.test.difference;
  const Interval interval = gain.test.interval.value_or(Interval{difference, difference});
  const Estimate estimate{gain.percent(difference), gain.percent(interval.low),
                          gain.percent(interval.high)};
  if (!gain.is_clear()) return Dot{estimate, Ink::muted, false};
  return Dot{estimate, difference > 0 ? Ink::blue : Ink::vermilion, true};
}

std::string gain_title(const Comparison& comparison) {
  return fmt::format("% gain in test {} over {}", comparison.tested_metric,
                     shortened(plotted_name(*comparison.baseline()), 90));
}

// The rows that have a gain, the greatest first.
std::vector<const ComparisonRow*> rows_by_gain(const FigureSource& source) {
  const std::string& metric = source.comparison.tested_metric;
  std::vector<const ComparisonRow*> rows = source.rows;
  std::erase_if(rows, [&](const ComparisonRow* row) {
    return !row->gains.contains(metric) || !row->gains.at(metric).has_percent();
  });
  std::ranges::stable_sort(rows, std::greater<>(), [&](const ComparisonRow* row) {
    const Gain& gain = row->gains.at(metric);
    return gain.percent(gain.test.difference);
  });
  return rows;
}

DotPlot empty_gain_plot(const Comparison& comparison,
                        const std::vector<const ComparisonRow*>& rows) {
  DotPlot plot{gain_title(comparison), Quantity::gain, {}, {}, gain_keys()};
  for (const ComparisonRow* row : rows) plot.rows.push_back(plotted_name(*row));
  return plot;
}

std::optional<double> seconds_to_chosen_epoch(const ComparisonRow& row) {
  std::vector<double> seconds;
  for (size_t index = 0; index < row.curves.size(); ++index) {
    const Curve& curve = row.curves[index];
    const auto chosen =
        std::ranges::find(curve, row.setting->runs[index].best_epoch, &CurveSample::epoch);
    if (chosen != curve.end()) seconds.push_back(chosen->seconds);
  }
  return seconds.empty() ? std::nullopt : std::optional(summarise(seconds).mean);
}

// Every row of the table counts in the correction, drawn or not.
std::map<const ComparisonRow*, Gain> gains_in_group(
    const Comparison& comparison, const std::map<const RunRecord*, ScoresByName>& scores,
    const std::string& group) {
  const auto scores_in = [&](const RunRecord& run) -> const ScoresByName& {
    return scores.at(&run);
  };
  std::map<const ComparisonRow*, Gain> gains;
  std::vector<Gain*> family;
  for (const ComparisonRow& row : comparison.rows) {
    if (row.gains.empty()) continue;
    gains[&row] = gain_over(*comparison.baseline()->setting, *row.setting, scores_in, group);
    family.push_back(&gains[&row]);
  }
  correct_together(family);
  return gains;
}

}  // namespace

void add_gain_figures(const FigureSource& source, std::vector<Figure>& figures) {
  const Comparison& comparison = source.comparison;
  const std::vector<const ComparisonRow*> rows = rows_by_gain(source);
  if (rows.empty()) return;
  DotPlot gains = empty_gain_plot(comparison, rows);
  gains.panels = {{"", {}, 0}};
  ScatterPlot costs{
      comparison.seconds_name() + " to the chosen epoch", gain_title(comparison), {}, gain_keys()};
  const auto add_cost = [&](const ComparisonRow& row, const std::optional<Dot>& dot) {
    const std::optional<double> seconds = seconds_to_chosen_epoch(row);
    if (seconds && dot) costs.dots.push_back({plotted_name(row), *seconds, *dot});
  };
  add_cost(*comparison.baseline(), Dot{{0, 0, 0}, Ink::text, true});
  for (const ComparisonRow* row : rows) {
    gains.panels[0].dots.push_back(gain_dot(row->gains.at(comparison.tested_metric)));
    add_cost(*row, gains.panels[0].dots.back());
  }
  figures.push_back({"gains", "Gains over the baseline",
                     "The mean gain over paired seeds, with its 95% interval.", gains});
  if (costs.dots.empty()) return;
  figures.push_back({"cost", "Quality against cost",
                     "Means over seeds; up and to the left is better. " + seconds_note(comparison),
                     costs});
}

void add_breakdown_figures(const FigureSource& source, std::vector<Figure>& figures) {
  const Comparison& comparison = source.comparison;
  const std::vector<const ComparisonRow*> rows = rows_by_gain(source);
  if (rows.empty()) return;
  std::map<const RunRecord*, ScoresByName> scores;
  for (const ComparisonRow& row : comparison.rows) {
    for (const RunRecord& run : row.setting->runs) {
      scores[&run] = source.records.breakdown(run, comparison.tested_metric);
    }
  }
  const auto add = [&](const char* name, const char* title, const char* grouping,
                       const char* panel_suffix, const std::vector<const char*>& buckets) {
    DotPlot plot = empty_gain_plot(comparison, rows);
    for (const char* bucket : buckets) {
      const auto gains = gains_in_group(comparison, scores, fmt::format("{} {}", grouping, bucket));
      DotPanel panel{fmt::format("{} {}", bucket, panel_suffix), {}, 0};
      for (const ComparisonRow* row : rows) panel.dots.push_back(gain_dot(gains.at(row)));
      if (panel.has_dots()) plot.panels.push_back(std::move(panel));
    }
    if (plot.panels.empty()) return;
    figures.push_back(
        {name, title,
         "Mean gains with 95% intervals; p is corrected within each panel. A group in "
         "which the baseline scores zero is left out.",
         plot});
  };
  add("users", "Gains by user activity", "user_activity", "activity", {"low", "middle", "high"});
  add("items", "Gains on head and tail items", "item_popularity", "items", {"head", "tail"});
}

}  // namespace antipode::host::report

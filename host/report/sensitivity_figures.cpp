#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "host/report/figure.hpp"

namespace antipode::host::report {
namespace {

// The settings that differ from a row's on one axis only, and the row's own.
struct Slice {
  const ComparisonRow* row;
  std::set<const Configuration*> settings;
};

std::optional<std::string> sole_difference(const Configuration& one, const Configuration& other) {
  if (one.sampler != other.sampler || one.model != other.model || one.dataset != other.dataset) {
    return std::nullopt;
  }
  std::set<std::string> keys = varying_keys({&one, &other});
  const bool has_other_data = keys.erase("dataset.digest") > 0;
  if (keys.size() != 1) return std::nullopt;
  const std::string& key = *keys.begin();
  if (key.starts_with("eval.") || (has_other_data && !is_measuring_key(key))) return std::nullopt;
  return key;
}

std::map<std::string, std::vector<Slice>> slices_by_axis(const FigureSource& source) {
  std::map<std::string, std::vector<Slice>> slices;
  for (const ComparisonRow* row : source.rows) {
    std::map<std::string, std::set<const Configuration*>> neighbours;
    for (const Configuration& other : source.records.experiment().settings) {
      const auto axis = sole_difference(*row->setting, other);
      if (axis && !other.runs.empty()) neighbours[*axis].insert({row->setting, &other});
    }
    for (const auto& [axis, settings] : neighbours) {
      if (std::ranges::count(slices[axis], settings, &Slice::settings) == 0) {
        slices[axis].push_back({row, settings});
      }
    }
  }
  return slices;
}

// Numbers by size, and words by the alphabet.
std::vector<std::string> axis_values(const std::string& axis, const std::vector<Slice>& slices) {
  std::set<std::string> distinct;
  for (const Slice& slice : slices) {
    for (const Configuration* setting : slice.settings) distinct.insert(setting->param(axis));
  }
  std::vector<std::string> values(distinct.begin(), distinct.end());
  std::ranges::stable_sort(
      values, {}, [](const std::string& value) { return std::strtod(value.c_str(), nullptr); });
  return values;
}

LinePlot sensitivity_plot(const Comparison& comparison, const std::string& axis,
                          const std::vector<Slice>& slices) {
  // Test scores along an axis that is tuned would invite a pick on test.
  const bool on_validation = comparison.group.has_validation && !is_measuring_key(axis);
  const auto scores = [&](const Configuration& setting) {
    return scores_of(setting, on_validation ? &RunRecord::validation : &RunRecord::test,
                     comparison.tested_metric);
  };
  LinePlot plot;
  plot.x_title = axis;
  plot.y_title =
      fmt::format("{} {}", on_validation ? "validation" : "test", comparison.tested_metric);
  plot.x_names = axis_values(axis, slices);
  for (const Slice& slice : slices) {
    const Configuration& own = *slice.row->setting;
    const auto same_label = [&](const Slice& other) {
      return other.row->setting->sampler == own.sampler;
    };
    const bool is_alone = std::ranges::count_if(slices, same_label) == 1;
    PlotLine line{(is_alone ? own.sampler : slice.row->name()) + dagger(*slice.row),
                  slice.row == comparison.baseline(),
                  {}};
    for (const Configuration* setting : slice.settings) {
      const auto place = std::ranges::find(plot.x_names, setting->param(axis));
      if (const std::vector<double> values = scores(*setting); !values.empty()) {
        line.points.emplace_back(place - plot.x_names.begin(), mean_and_range(values));
      }
    }
    const auto is_unfinished = [](const Configuration* setting) {
      return !setting->unfinished.empty();
    };
    if (std::ranges::any_of(slice.settings, is_unfinished)) line.name += " (some runs unfinished)";
    std::ranges::sort(line.points, {}, &std::pair<double, Estimate>::first);
    if (!line.points.empty()) plot.lines.push_back(std::move(line));
  }
  const ComparisonRow* baseline = comparison.baseline();
  if (baseline != nullptr && std::ranges::none_of(plot.lines, &PlotLine::is_baseline)) {
    const Summary level = summarise(scores(*baseline->setting));
    if (level.n > 0) plot.level = level.mean;
    plot.level_name = plotted_name(*baseline);
  }
  return plot;
}

}  // namespace

void add_sensitivity_figures(const FigureSource& source, std::vector<Figure>& figures) {
  for (const auto& [axis, slices] : slices_by_axis(source)) {
    const LinePlot plot = sensitivity_plot(source.comparison, axis, slices);
    if (plot.lines.empty()) continue;
    figures.push_back({axis, "Sensitivity to " + axis,
                       "Mean and range over the finished seeds, with each other axis as in the "
                       "table.",
                       plot});
  }
}

}  // namespace antipode::host::report

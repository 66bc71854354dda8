#include "host/report/figure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace antipode::host::report {
namespace {

bool is_incomplete(const ComparisonRow& row) {
  return !row.setting->unfinished.empty() || row.improving > 0;
}

std::vector<std::string> warnings_for(const FigureSource& source, size_t undrawn) {
  std::vector<std::string> warnings;
  const ExperimentRecord& experiment = source.records.experiment();
  if (experiment.number > 0) warnings.push_back(fmt::format("Of {}.", experiment.description()));
  if (std::ranges::any_of(source.rows,
                          [](const auto* row) { return !row->setting->out_of_date.empty(); })) {
    warnings.emplace_back("Some runs are out of date.");
  }
  if (source.comparison.selects_on_test()) warnings.emplace_back("Epochs chosen on the test set.");
  if (std::ranges::any_of(source.rows, [](const auto* row) { return is_incomplete(*row); })) {
    warnings.emplace_back("† Some runs are unfinished or were still improving.");
  }
  if (std::ranges::any_of(source.rows, [](const auto* row) { return row->curves.size() == 1; })) {
    warnings.emplace_back("Where there is one seed, there is no band or interval.");
  }
  if (undrawn > 0) warnings.push_back(fmt::format("Not drawn: {} of the table's rows.", undrawn));
  return warnings;
}

}  // namespace

Estimate mean_and_range(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  return {summarise(values).mean, low, high};
}

const char* dagger(const ComparisonRow& row) { return is_incomplete(row) ? " †" : ""; }

std::vector<Figure> figures_of(const Records& records, const Comparison& comparison,
                               const std::set<std::string>& samplers) {
  FigureSource source{records, comparison, {}};
  size_t undrawn = 0;
  for (const ComparisonRow& row : comparison.rows) {
    const bool is_baseline = &row == comparison.baseline();
    const bool is_wanted = samplers.empty() || samplers.contains(row.setting->sampler);
    if (row.setting->is_control() || !(is_baseline || is_wanted)) continue;
    if (row.setting->runs.empty() || (source.rows.size() >= most_plotted_rows && !is_baseline)) {
      ++undrawn;
    } else {
      source.rows.push_back(&row);
    }
  }
  std::vector<Figure> figures;
  for (const auto add : {add_curve_figures, add_gain_figures, add_sensitivity_figures,
                         add_diagnostics_figure, add_hardness_figure, add_breakdown_figures}) {
    add(source, figures);
  }
  const std::vector<std::string> warnings = warnings_for(source, undrawn);
  for (Figure& figure : figures) figure.warnings = warnings;
  return figures;
}

std::string figure_svg(const Figure& figure, double width) {
  Canvas canvas(width);
  double bottom =
      std::visit([&](const auto& plot) { return draw_plot(canvas, 6, plot); }, figure.plot);
  for (const std::string& warning : figure.warnings) {
    canvas.text({8, bottom + line_height / 2 + 2}, warning, Anchor::start, Ink::muted);
    bottom += line_height;
  }
  return canvas.svg(bottom + 6, figure.title);
}

}  // namespace antipode::host::report

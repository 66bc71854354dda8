#include <fmt/core.h>

#include <algorithm>

#include "host/report/figure.hpp"

namespace antipode::host::report {
namespace {

constexpr const char* band_caption =
    "The line is the mean over seeds and the band their range, until the first of them stops.";

// Past the end of the shortest curve, a mean would jump as seeds drop out.
void add_mean_curve(const FigureSource& source, const ComparisonRow& row,
                    const std::vector<Curve>& curves, double CurveSample::*across, LinePlot& plot) {
  PlotLine line{plotted_name(row), &row == source.comparison.baseline(), {}};
  const size_t length = std::ranges::min_element(curves, {}, &Curve::size)->size();
  std::vector<double> values(curves.size());
  for (size_t index = 0; index < length; ++index) {
    double x = 0;
    for (size_t seed = 0; seed < curves.size(); ++seed) {
      x += curves[seed][index].*across;
      values[seed] = curves[seed][index].value;
    }
    line.points.emplace_back(x / static_cast<double>(curves.size()), mean_and_range(values));
  }
  if (length > 0) plot.lines.push_back(std::move(line));
}

void add_level(const Comparison& comparison, LinePlot& plot) {
  if (comparison.baseline() == nullptr) return;
  std::vector<double> peaks;
  for (const Curve& curve : comparison.baseline()->curves) {
    if (!curve.empty()) peaks.push_back(peak_of(curve).value);
  }
  if (peaks.empty()) return;
  plot.level = level_share * summarise(peaks).mean;
  plot.level_name = fmt::format("{:.0f}% of the baseline's best", 100 * level_share);
}

}  // namespace

void add_curve_figures(const FigureSource& source, std::vector<Figure>& figures) {
  const Comparison& comparison = source.comparison;
  const auto add = [&](const char* name, const std::string& x_title, double CurveSample::*across) {
    LinePlot plot;
    plot.x_title = x_title;
    plot.y_title = fmt::format("{} {}", comparison.watched_split(), comparison.metrics.front());
    for (const ComparisonRow* row : source.rows) {
      add_mean_curve(source, *row, row->curves, across, plot);
    }
    if (plot.lines.empty()) return;
    add_level(comparison, plot);
    figures.push_back({name, fmt::format("Learning against {}", name), band_caption, plot});
  };
  add("steps", "steps", &CurveSample::steps);
  add("seconds", comparison.seconds_name() + ", with preparation", &CurveSample::seconds);
}

void add_hardness_figure(const FigureSource& source, std::vector<Figure>& figures) {
  LinePlot plot;
  plot.x_title = "steps";
  plot.y_title = "hardness";
  for (const ComparisonRow* row : source.rows) {
    std::vector<Curve> curves;
    for (const RunRecord& run : row->setting->runs) {
      curves.push_back(source.records.curve(run, "train", "hardness"));
    }
    add_mean_curve(source, *row, curves, &CurveSample::steps, plot);
  }
  if (plot.lines.empty()) return;
  figures.push_back(
      {"hardness", "Hardness as training goes on",
       fmt::format("Near zero, the negatives have little left to teach. {}", band_caption), plot});
}

}  // namespace antipode::host::report

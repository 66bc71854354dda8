// What each of the report's plots shows.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "host/report/comparison.hpp"
#include "host/report/plot.hpp"

namespace antipode::host::report {

struct Figure {
  std::string name;  // as --plot takes it
  std::string title;
  std::string caption;
  Plot plot;
  std::vector<std::string> warnings = {};  // drawn into the plot, so that they travel with it
};

// More would not be legible.
inline constexpr size_t most_plotted_rows = 40;

// The rows of one comparison that its figures show.
struct FigureSource {
  const Records& records;
  const Comparison& comparison;
  std::vector<const ComparisonRow*> rows;  // trained, and with a finished run
};

// Of the baseline and the named samplers, or of all if none is named. In the page's order.
std::vector<Figure> figures_of(const Records& records, const Comparison& comparison,
                               const std::set<std::string>& samplers);

std::string figure_svg(const Figure& figure, double width);

// Each adds nothing where there is nothing to show.
void add_curve_figures(const FigureSource& source, std::vector<Figure>& figures);
void add_gain_figures(const FigureSource& source, std::vector<Figure>& figures);
void add_sensitivity_figures(const FigureSource& source, std::vector<Figure>& figures);
void add_diagnostics_figure(const FigureSource& source, std::vector<Figure>& figures);
void add_hardness_figure(const FigureSource& source, std::vector<Figure>& figures);
void add_breakdown_figures(const FigureSource& source, std::vector<Figure>& figures);

// The mean, between the least and the greatest. There must be a value.
Estimate mean_and_range(const std::vector<double>& values);

// Empty unless some of the row's runs are unfinished or were still improving.
const char* dagger(const ComparisonRow& row);
inline std::string plotted_name(const ComparisonRow& row) { return row.name() + dagger(row); }

}  // namespace antipode::host::report

// The three kinds of plot. They know nothing of samplers or runs.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/report/scale.hpp"

namespace antipode::host::report {

// Of a figure that spans a page, and of one in a column or on a phone.
inline constexpr double page_width = 760;
inline constexpr double column_width = 360;

struct Estimate {
  double value;
  double low;
  double high;
};

struct PlotLine {
  std::string name;
  bool is_baseline;
  std::vector<std::pair<double, Estimate>> points;  // by x
};

// A few lines share one panel. Many get a panel each, with the baseline behind them.
struct LinePlot {
  std::string x_title;
  std::string y_title;
  std::vector<std::string> x_names;  // if any, x counts through them
  std::vector<PlotLine> lines;
  std::optional<double> level;
  std::string level_name;
};

struct Dot {
  Estimate estimate;
  Ink ink;
  bool filled;
};

// What each look of a dot means.
struct DotKey {
  std::string meaning;
  Ink ink;
  bool filled;
};

struct DotPanel {
  std::string title;
  std::vector<std::optional<Dot>> dots;  // for each row
  std::optional<double> reference;

  bool has_dots() const {
    return std::ranges::any_of(dots, [](const auto& dot) { return dot.has_value(); });
  }
};

struct DotPlot {
  std::string x_title;
  Quantity quantity;
  std::vector<std::string> rows;
  std::vector<DotPanel> panels;
  std::vector<DotKey> keys;
};

struct NamedDot {
  std::string name;
  double cost;
  Dot gain;
};

struct ScatterPlot {
  std::string x_title;
  std::string y_title;
  std::vector<NamedDot> dots;
  std::vector<DotKey> keys;
};

using Plot = std::variant<LinePlot, DotPlot, ScatterPlot>;

// Each draws from `top` down, and returns where it ended.
double draw_plot(Canvas& canvas, double top, const LinePlot& plot);
double draw_plot(Canvas& canvas, double top, const DotPlot& plot);
double draw_plot(Canvas& canvas, double top, const ScatterPlot& plot);
double draw_keys(Canvas& canvas, double top, const std::vector<DotKey>& keys);

// Sets a legend's entries in rows, each with room for a sample before it.
class Legend {
 public:
  Legend(Canvas& canvas, double top) : canvas_(canvas), next_{indent, top + line_height / 2} {}

  // Returns the middle of the sample's place.
  Spot add(const std::string& name, double sample_width);
  double bottom() const { return next_.y + line_height; }

 private:
  static constexpr double indent = 8;
  Canvas& canvas_;
  Spot next_;
};

}  // namespace antipode::host::report

#include <array>

#include "host/report/figure.hpp"

namespace antipode::host::report {
namespace {

struct Diagnostic {
  const char* metric;
  const char* title;
  double factor;
};

constexpr std::array<Diagnostic, 4> plotted_diagnostics{
    {{"hardness", "hardness", 1},
     {"false_negative_rate", "false negatives, %", 100},
     {"negative_popularity", "popularity", 1},
     {"negative_coverage", "coverage, %", 100}}};

}  // namespace

void add_diagnostics_figure(const FigureSource& source, std::vector<Figure>& figures) {
  DotPlot plot{"the negatives at the chosen epoch", Quantity::plain, {}, {}, {}};
  for (const Diagnostic& each : plotted_diagnostics) plot.panels.push_back({each.title, {}, {}});
  for (const ComparisonRow* row : source.rows) {
    plot.rows.push_back(plotted_name(*row));
    std::map<std::string, std::vector<double>> values;
    for (const RunRecord& run : row->setting->runs) {
      for (const auto& [metric, value] : source.records.diagnostics(run)) {
        values[metric].push_back(value);
      }
    }
    const bool is_baseline = row == source.comparison.baseline();
    for (size_t index = 0; index < plot.panels.size(); ++index) {
      std::optional<Dot>& dot = plot.panels[index].dots.emplace_back();
      std::vector<double>& own = values[plotted_diagnostics.at(index).metric];
      if (own.empty()) continue;
      for (double& value : own) value *= plotted_diagnostics.at(index).factor;
      dot = Dot{mean_and_range(own), is_baseline ? Ink::baseline : Ink::blue, true};
      if (is_baseline) plot.panels[index].reference = dot->estimate.value;
    }
  }
  std::erase_if(plot.panels, [](const DotPanel& panel) { return !panel.has_dots(); });
  if (plot.panels.empty()) return;
  figures.push_back(
      {"diagnostics", "What the samplers draw",
       "Mean and range over seeds; the upright line is the baseline. Hardness is the mean of "
       "σ(s(u,j) − s(u,i)), false negatives are validation positives, popularity is an item's "
       "training pairs, and coverage is the share of all items in a sample of fixed size. Mixed "
       "negatives have only a hardness.",
       plot});
}

}  // namespace antipode::host::report

#include <algorithm>

#include "host/report/plot.hpp"

namespace antipode::host::report {
namespace {

constexpr double dot_row_height = 19;

void include_dots(const DotPanel& panel, Extent& extent) {
  for (const std::optional<Dot>& dot : panel.dots) {
    if (!dot) continue;
    extent.include(dot->estimate.low);
    extent.include(dot->estimate.high);
  }
}

// Gains share one scale, so that their panels can be compared.
Extent dot_extent(const DotPlot& plot, const DotPanel& own) {
  Extent extent;
  for (const DotPanel& panel : plot.panels) {
    if (plot.quantity == Quantity::gain || &panel == &own) include_dots(panel, extent);
  }
  return extent;
}

void draw_dot_panel(Canvas& canvas, const DotPanel& panel, const Scale& x, double top) {
  const double bottom = top + dot_row_height * panel.dots.size();
  draw_x_grid(canvas, x, top, bottom);
  if (panel.reference) {
    canvas.line({{x(*panel.reference), top}, {x(*panel.reference), bottom}}, {Ink::baseline});
  }
  double y = top - dot_row_height / 2;
  for (const std::optional<Dot>& dot : panel.dots) {
    y += dot_row_height;
    canvas.line({{x.from(), y}, {x.to(), y}}, {Ink::grid, 1, "1 3"});
    if (!dot) continue;
    canvas.line({{x(dot->estimate.low), y}, {x(dot->estimate.high), y}}, {dot->ink, 2});
    canvas.dot({x(dot->estimate.value), y}, dot->ink, dot->filled);
  }
}

}  // namespace

double draw_plot(Canvas& canvas, double top, const DotPlot& plot) {
  top = draw_keys(canvas, top, plot.keys);
  double names_width = 0;
  for (const std::string& row : plot.rows) names_width = std::max(names_width, text_width(row));
  names_width = std::min(names_width, std::min(0.42 * canvas.width(), 200.0));

  constexpr double gap = 18;
  const double left = names_width + 16;
  const size_t columns = canvas.width() > column_width ? plot.panels.size() : 1;
  const double panel_width = (canvas.width() - left) / columns - gap;
  std::string x_title;
  for (size_t index = 0; index < plot.panels.size(); ++index) {
    const DotPanel& panel = plot.panels[index];
    const double start = left + (index % columns) * (panel_width + gap);
    const double ceiling = top + (panel.title.empty() ? 0 : line_height + 3);
    if (!panel.title.empty()) {
      canvas.text({start + panel_width / 2, top + 7}, panel.title, Anchor::middle);
    }
    const Scale x(dot_extent(plot, panel), plot.quantity, start, start + panel_width);
    draw_dot_panel(canvas, panel, x, ceiling);
    x_title = x.titled(plot.x_title);
    if ((index + 1) % columns != 0) continue;
    for (size_t row = 0; row < plot.rows.size(); ++row) {
      canvas.text({left - 8, ceiling + (row + 0.5) * dot_row_height},
                  shortened(plot.rows[row], names_width), Anchor::end);
    }
    top = ceiling + dot_row_height * plot.rows.size() + 28;
  }
  x_title = shortened(x_title, canvas.width() - 8);
  const double middle =
      std::min((left + canvas.width() - gap) / 2, canvas.width() - 4 - text_width(x_title) / 2);
  canvas.text({middle, top + 4}, x_title, Anchor::middle);
  return top + line_height;
}

}  // namespace antipode::host::report

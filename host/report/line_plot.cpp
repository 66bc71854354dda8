#include <algorithm>
#include <array>

#include "host/report/plot.hpp"

namespace antipode::host::report {
namespace {

// Dashes tell the lines apart in print too.
constexpr std::array<Stroke, 5> line_strokes{{{Ink::blue, 1.8},
                                              {Ink::vermilion, 1.8, "7 3"},
                                              {Ink::green, 1.8, "2 2"},
                                              {Ink::purple, 1.8, "8 3 2 3"},
                                              {Ink::orange, 1.8, "13 3"}}};
constexpr Stroke baseline_stroke{Ink::baseline, 1.2};
constexpr Stroke level_stroke{Ink::muted, 1, "4 4"};

struct StrokedLine {
  const PlotLine* line;
  Stroke stroke;
};

struct LinePanel {
  std::string title;
  std::vector<StrokedLine> lines;
  Extent up = {};
  bool has_own_scale = false;
};

void draw_line(Canvas& canvas, const Scale& x, const Scale& y, const StrokedLine& stroked,
               bool with_dots) {
  const auto& points = stroked.line->points;
  std::vector<Spot> middle;
  std::vector<Spot> outline;
  std::vector<Spot> lower;
  for (const auto& point : points) {
    const double across = x(point.first);
    // Closer points would add bytes, and nothing to see.
    if (!middle.empty() && across - middle.back().x < 1.5 && &point != &points.back()) continue;
    middle.push_back({across, y(point.second.value)});
    outline.push_back({across, y(point.second.high)});
    lower.push_back({across, y(point.second.low)});
  }
  outline.insert(outline.end(), lower.rbegin(), lower.rend());
  canvas.shade(outline, stroked.stroke.ink);
  canvas.line(middle, stroked.stroke);
  if (!with_dots && middle.size() > 1) return;
  for (const Spot& spot : middle) canvas.dot(spot, stroked.stroke.ink);
}

std::vector<LinePanel> line_panels(const LinePlot& plot) {
  std::vector<StrokedLine> baselines;
  std::vector<const PlotLine*> others;
  for (const PlotLine& line : plot.lines) {
    if (line.is_baseline && baselines.empty()) {
      baselines.push_back({&line, baseline_stroke});
    } else {
      others.push_back(&line);
    }
  }
  const bool shared = others.size() <= line_strokes.size();
  std::vector<LinePanel> panels(shared ? 1 : others.size(), {"", baselines});
  for (size_t index = 0; index < others.size(); ++index) {
    LinePanel& panel = panels[shared ? 0 : index];
    if (!shared) panel.title = others[index]->name;
    panel.lines.push_back({others[index], line_strokes.at(shared ? index : 0)});
  }
  return panels;
}

double draw_line_legend(Canvas& canvas, double top, const LinePlot& plot,
                        const std::vector<LinePanel>& panels) {
  const LinePanel& first = panels.front();
  Legend legend(canvas, top);
  const auto add = [&](const std::string& name, const Stroke& stroke) {
    const Spot sample = legend.add(name, 26);
    canvas.line({{sample.x - 13, sample.y}, {sample.x + 13, sample.y}}, stroke);
  };
  for (const auto& [line, stroke] : first.lines) {
    const bool is_titled = !first.title.empty() && line == first.lines.back().line;
    add(is_titled ? "the panel's sampler" : line->name, stroke);
  }
  if (plot.level) add(plot.level_name, level_stroke);
  if (std::ranges::any_of(panels, &LinePanel::has_own_scale)) {
    canvas.text(legend.add("own scale", 6), "*", Anchor::middle);
  }
  return legend.bottom();
}

// Panels share one scale, but for those whose lines stray so far that they would flatten the rest.
void set_heights(const LinePlot& plot, std::vector<LinePanel>& panels) {
  std::vector<LinePanel*> by_span;
  for (LinePanel& panel : panels) {
    if (plot.level) panel.up.include(*plot.level);
    for (const StrokedLine& stroked : panel.lines) {
      for (const auto& [x, estimate] : stroked.line->points) {
        panel.up.include(estimate.low);
        panel.up.include(estimate.high);
      }
    }
    by_span.push_back(&panel);
  }
  std::ranges::stable_sort(by_span, {}, [](const LinePanel* panel) { return panel->up.span(); });
  Extent shared;
  double widest = 0;
  for (size_t index = 0; index < by_span.size(); ++index) {
    Extent joined = shared;
    joined.include(by_span[index]->up.low);
    joined.include(by_span[index]->up.high);
    if (index <= by_span.size() / 2) widest = 2 * joined.span();
    by_span[index]->has_own_scale = joined.span() > widest;
    if (!by_span[index]->has_own_scale) shared = joined;
  }
  for (LinePanel& panel : panels) {
    if (!panel.has_own_scale) panel.up = shared;
  }
}

Extent extent_across(const LinePlot& plot) {
  Extent across{0, 0};
  for (const PlotLine& line : plot.lines) across.include(line.points.back().first);
  return across;
}

}  // namespace

double draw_plot(Canvas& canvas, double top, const LinePlot& plot) {
  std::vector<LinePanel> panels = line_panels(plot);
  set_heights(plot, panels);
  const Extent across = extent_across(plot);
  top = draw_line_legend(canvas, top, plot, panels);

  constexpr double left = 62;
  constexpr double right = 10;
  constexpr double gap = 44;
  const bool is_wide = canvas.width() > column_width;
  const bool is_single = panels.size() == 1;
  const size_t columns = is_single ? 1 : is_wide ? 4 : 2;
  const double panel_width = (canvas.width() - left - right + gap) / columns - gap;
  const double panel_height = is_single ? (is_wide ? 280 : 220) : (is_wide ? 112 : 96);
  const double heading = is_single ? 0 : line_height + 3;
  const double pitch = heading + panel_height + 24;

  for (size_t index = 0; index < panels.size(); ++index) {
    const size_t row = index / columns;
    const double start = left + (index % columns) * (panel_width + gap);
    const double ceiling = top + row * pitch + heading;
    const Scale x = plot.x_names.empty()
                        ? Scale(across, Quantity::plain, start, start + panel_width)
                        : Scale(plot.x_names, start, start + panel_width);
    const Scale y(panels[index].up, Quantity::plain, ceiling + panel_height, ceiling);
    draw_y_grid(canvas, y, x.from(), x.to());
    draw_x_grid(canvas, x, y.to(), y.from());
    if (!is_single) {
      canvas.text({start + panel_width / 2 - 10, ceiling - 9},
                  shortened(panels[index].title + (panels[index].has_own_scale ? " *" : ""),
                            panel_width + 30),
                  Anchor::middle);
    }

    if (plot.level)
      canvas.line({{x.from(), y(*plot.level)}, {x.to(), y(*plot.level)}}, level_stroke);
    for (const StrokedLine& line : panels[index].lines) {
      draw_line(canvas, x, y, line, !plot.x_names.empty());
    }
  }
  const size_t rows = (panels.size() + columns - 1) / columns;
  const double bottom = top + rows * pitch;
  canvas.upright_text({11, (top + bottom - 24) / 2}, plot.y_title);
  canvas.text({(left + canvas.width() - right) / 2, bottom + 6},
              shortened(plot.x_title, canvas.width() - left), Anchor::middle);
  return bottom + line_height;
}

}  // namespace antipode::host::report

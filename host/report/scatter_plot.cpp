#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/report/plot.hpp"

namespace antipode::host::report {
namespace {

struct Box {
  double left, top, right, bottom;

  bool meets(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
  bool holds(const Box& other) const {
    return left <= other.left && other.right <= right && top <= other.top && other.bottom <= bottom;
  }
};

Box box_around(Spot centre, double half_width, double half_height) {
  return {centre.x - half_width, centre.y - half_height, centre.x + half_width,
          centre.y + half_height};
}

// Puts each name at the nearest place that is free, with a line to its dot if that is far.
class NamePlacer {
 public:
  NamePlacer(Canvas& canvas, Box frame) : canvas_(canvas), frame_(frame) {}

  void keep_free(const Box& box) { taken_.push_back(box); }

  void place(Spot dot, const std::string& name) {
    constexpr double nearest = 7;
    const double half_width = text_width(name) / 2 + 1;
    constexpr double half_height = font_size / 2 + 1;
    for (int ring = 0; ring < 40; ++ring) {
      const double reach = nearest + 9 * ring;
      for (const int sixteenth : {0, 8, 4, 12, 2, 14, 6, 10, 1, 15, 7, 9, 3, 13, 5, 11}) {
        const double angle = sixteenth * std::numbers::pi / 8;
        const Spot way{std::cos(angle), -std::sin(angle)};
        const Spot end{dot.x + reach * way.x, dot.y + reach * way.y};
        const Spot centre{end.x + half_width * std::clamp(3 * way.x, -1.0, 1.0),
                          end.y + half_height * std::clamp(1.5 * way.y, -1.0, 1.0)};
        const Box box = box_around(centre, half_width, half_height);
        const auto is_in_the_way = [&](const Box& other) { return box.meets(other); };
        if (!frame_.holds(box) || std::ranges::any_of(taken_, is_in_the_way)) continue;
        if (ring > 0) lead({dot.x + 4 * way.x, dot.y + 4 * way.y}, end);
        canvas_.text(centre, name, Anchor::middle);
        keep_free(box);
        return;
      }
    }
    canvas_.text(dot, name, dot.x < canvas_.width() / 2 ? Anchor::start : Anchor::end);
  }

 private:
  void lead(Spot from, Spot to) {
    canvas_.line({from, to}, {Ink::muted, 0.7});
    for (const double share : {0.3, 0.6, 0.9}) {
      keep_free(box_around({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, 1, 1));
    }
  }

  Canvas& canvas_;
  Box frame_;
  std::vector<Box> taken_;
};

}  // namespace

double draw_plot(Canvas& canvas, double top, const ScatterPlot& plot) {
  top = draw_keys(canvas, top, plot.keys);
  Extent costs;
  Extent gains;
  for (const NamedDot& dot : plot.dots) {
    costs.include(dot.cost);
    gains.include(dot.gain.estimate.value);
  }
  const double height = plot.dots.size() > 6 ? 400 : 240;
  const Box frame{58, top, canvas.width() - 14, top + height};
  const Scale x(costs, Quantity::cost, frame.left, frame.right);
  const Scale y(gains, Quantity::gain, frame.bottom, frame.top);
  draw_y_grid(canvas, y, frame.left, frame.right);
  draw_x_grid(canvas, x, frame.top, frame.bottom);
  canvas.line({{frame.left, y(0)}, {frame.right, y(0)}}, {Ink::baseline, 1, "1 3"});

  NamePlacer placer(canvas, frame);
  const auto spot_of = [&](const NamedDot& dot) {
    return Spot{x(dot.cost), y(dot.gain.estimate.value)};
  };
  for (const NamedDot& dot : plot.dots) placer.keep_free(box_around(spot_of(dot), 5, 5));
  // A narrow plot has no room for many names: they go below it, by number.
  const bool is_numbered = canvas.width() <= column_width && plot.dots.size() > 8;
  const double bottom = frame.bottom + 24 + line_height;
  Legend names(canvas, bottom + 4);
  for (size_t index = 0; index < plot.dots.size(); ++index) {
    const NamedDot& dot = plot.dots[index];
    const std::string number = std::to_string(index + 1);
    placer.place(spot_of(dot), is_numbered ? number : shortened(dot.name, canvas.width() / 3));
    if (is_numbered) canvas.text(names.add(dot.name, 12), number, Anchor::middle, Ink::muted);
  }
  for (const NamedDot& dot : plot.dots) canvas.dot(spot_of(dot), dot.gain.ink, dot.gain.filled);
  canvas.upright_text({11, top + height / 2}, shortened(y.titled(plot.y_title), height + 40));
  canvas.text({(frame.left + frame.right) / 2, frame.bottom + 30}, x.titled(plot.x_title),
              Anchor::middle);
  return is_numbered ? names.bottom() : bottom;
}

}  // namespace antipode::host::report

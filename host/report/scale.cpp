#include "host/report/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace antipode::host::report {
namespace {

constexpr double compress_beyond_percent = 20;
constexpr double linear_within_percent = 2;

std::string tick_label(double value, double step, Quantity quantity) {
  if (value == 0) return "0";
  const char* sign = value < 0 ? "−" : quantity == Quantity::gain ? "+" : "";
  const double size = std::abs(value);
  if (step < 0.9) {
    return fmt::format("{}{:.{}f}", sign, size,
                       static_cast<int>(std::ceil(-std::log10(step) - 0.01)));
  }
  if (size >= 1e6) return fmt::format("{}{:g}M", sign, size / 1e6);
  if (size >= 1e3) return fmt::format("{}{:g}k", sign, size / 1e3);
  return fmt::format("{}{:g}", sign, size);
}

// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

void Extent::include(double value) {
  low = std::min(low, value);
  high = std::max(high, value);
}

Scale::Scale(Extent extent, Quantity quantity, double from, double to)
    : quantity_(quantity), from_(from), to_(to) {
  if (quantity == Quantity::gain || extent.low > extent.high) extent.include(0);
  if (quantity == Quantity::cost && extent.low > 0 && extent.high >= 10 * extent.low) {
    shape_ = Shape::logarithmic;
  }
  if (quantity == Quantity::gain && std::max(-extent.low, extent.high) > compress_beyond_percent) {
    shape_ = Shape::compressed;
  }
  const double low = shaped(extent.low);
  const double high = shaped(extent.high);
  const bool is_flat = high - low <= 1e-6 * std::abs(high);
  const double margin = !is_flat ? 0.05 * (high - low) : high == 0 ? 1 : 0.1 * std::abs(high);
  shaped_extent_ = {low - margin, high + margin};
}

Scale::Scale(std::vector<std::string> names, double from, double to)
    : names_(std::move(names)),
      from_(from),
      to_(to),
      shaped_extent_{-0.4, static_cast<double>(names_.size()) - 0.6} {}

double Scale::shaped(double value) const {
  if (shape_ == Shape::linear) return value;
  return shape_ == Shape::logarithmic ? std::log(value) : std::asinh(value / linear_within_percent);
}

double Scale::operator()(double value) const {
  const auto [low, high] = shaped_extent_;
  return from_ + (to_ - from_) * (shaped(value) - low) / (high - low);
}

// The roundest come first.
std::vector<double> Scale::round_values(double gap) const {
  std::vector<double> values;
  const auto [low, high] = shaped_extent_;
  if (shape_ == Shape::linear) {
    const double span = high - low;
    double step = round_step(span * gap / std::abs(to_ - from_));
    // A single tick gives no scale.
    if (std::floor(high / step) <= std::ceil(low / step)) step = round_step(step / 3);
    for (auto index = std::llround(std::ceil(low / step)); index * step <= high; ++index) {
      values.push_back(index * step);
    }
    return values;
  }
  const bool is_compressed = shape_ == Shape::compressed;
  if (is_compressed) values.push_back(0);
  for (const double factor : {1, 5, 2}) {
    for (int power = 7; power >= (is_compressed ? 0 : -6); --power) {
      values.push_back(factor * std::pow(10, power));
      if (is_compressed) values.push_back(-values.back());
    }
  }
  std::erase_if(values, [&](double value) {
    return shaped(value) < shaped_extent_.low || shaped(value) > shaped_extent_.high;
  });
  return values;
}

std::vector<Tick> Scale::ticks(double gap) const {
  std::vector<Tick> found;
  const auto offer = [&](double value, std::string label, double least_gap) {
    const double position = (*this)(value);
    const auto is_near = [&](const Tick& tick) {
      return std::abs(tick.position - position) < least_gap;
    };
    if (std::ranges::none_of(found, is_near)) found.push_back({position, std::move(label)});
  };
  if (names_.empty()) {
    const std::vector<double> values = round_values(gap);
    const double step = shape_ == Shape::linear && values.size() > 1 ? values[1] - values[0] : 1;
    for (const double value : values) offer(value, tick_label(value, step, quantity_), 0.6 * gap);
  }
  for (size_t index = 0; index < names_.size(); ++index) {
    const double room = std::max(std::abs((*this)(1) - (*this)(0)), gap) - 4;
    const std::string name = shortened(names_[index], room);
    offer(static_cast<double>(index), name, text_width(name) + 4);
  }
  return found;
}

std::string Scale::titled(const std::string& title) const {
  if (shape_ == Shape::linear) return title;
  return title + (shape_ == Shape::logarithmic ? ", log scale" : ", asinh scale");
}

void draw_x_grid(Canvas& canvas, const Scale& x, double top, double bottom) {
  for (const Tick& tick : x.ticks(std::clamp((x.to() - x.from()) / 8, 38.0, 60.0))) {
    canvas.line({{tick.position, top}, {tick.position, bottom}}, {Ink::grid});
    canvas.text({tick.position, bottom + 11}, tick.label, Anchor::middle, Ink::muted);
  }
  canvas.line({{x.from(), bottom}, {x.to(), bottom}}, {Ink::muted});
}

void draw_y_grid(Canvas& canvas, const Scale& y, double left, double right) {
  for (const Tick& tick : y.ticks(26)) {
    canvas.line({{left, tick.position}, {right, tick.position}}, {Ink::grid});
    canvas.text({left - 5, tick.position}, tick.label, Anchor::end, Ink::muted);
  }
}

}  // namespace antipode::host::report

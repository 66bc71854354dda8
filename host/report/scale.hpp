#pragma once

#include <limits>
#include <string>
#include <vector>

#include "host/report/svg.hpp"

namespace antipode::host::report {

struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value);
  double span() const { return high - low; }
};

enum class Quantity {
  plain,
  cost,  // logarithmic where it spans a factor of ten
  gain,  // in percent; compressed away from zero where a large loss would hide the small gains
};

struct Tick {
  double position;
  std::string label;
};

// Maps values to one of a drawing's coordinates.
class Scale {
 public:
  Scale(Extent extent, Quantity quantity, double from, double to);
  // For the values 0, 1, ..., one for each name.
  Scale(std::vector<std::string> names, double from, double to);

  double operator()(double value) const;
  double from() const { return from_; }
  double to() const { return to_; }

  // Round values that lie at least `gap` apart.
  std::vector<Tick> ticks(double gap) const;
  // The title, and what a reader must know about the scale.
  std::string titled(const std::string& title) const;

 private:
  enum class Shape { linear, logarithmic, compressed };
  double shaped(double value) const;
  std::vector<double> round_values(double gap) const;

  Quantity quantity_ = Quantity::plain;
  Shape shape_ = Shape::linear;
  std::vector<std::string> names_;
  double from_;
  double to_;
  Extent shaped_extent_;
};

// Grid lines across the other scale's span, with labels at their ends.
void draw_x_grid(Canvas& canvas, const Scale& x, double top, double bottom);
void draw_y_grid(Canvas& canvas, const Scale& y, double left, double right);

}  // namespace antipode::host::report

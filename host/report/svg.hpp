#pragma once

#include <string>
#include <vector>

namespace antipode::host::report {

// The five hues are from Okabe and Ito's palette, which colour-blind readers can tell apart.
enum class Ink { text, muted, grid, paper, baseline, blue, vermilion, green, purple, orange };

// A drawing carries its light colours as attributes, so it needs no style sheet. These rules
// turn it dark inside a page.
std::string dark_ink_rules();

struct Spot {
  double x;
  double y;
};

enum class Anchor { start, middle, end };

struct Stroke {
  Ink ink;
  double width = 1;
  const char* dashes = "";
};

inline constexpr double font_size = 12;
inline constexpr double line_height = 15;

// An estimate for Helvetica.
double text_width(const std::string& text);
// Cut in the middle where it is too wide, since labels tend to differ at their ends.
std::string shortened(const std::string& text, double width);

class Canvas {
 public:
  explicit Canvas(double width) : width_(width) {}

  double width() const { return width_; }

  void line(const std::vector<Spot>& spots, const Stroke& stroke);
  void shade(const std::vector<Spot>& outline, Ink ink);
  void dot(Spot centre, Ink ink, bool filled = true);
  // Centred vertically on the spot.
  void text(Spot spot, const std::string& words, Anchor anchor, Ink ink = Ink::text);
  void upright_text(Spot centre, const std::string& words);

  std::string svg(double height, const std::string& title) const;

 private:
  double width_;
  std::string body_;
};

}  // namespace antipode::host::report

#include "host/report/svg.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "host/text/escape.hpp"

namespace antipode::host::report {
namespace {

struct Shades {
  const char* light;
  const char* dark;
};

constexpr std::array<Shades, 10> inks{{{"#1a1c1f", "#e4e6ea"},
                                       {"#5c6169", "#a4aab4"},
                                       {"#e1e3e7", "#32363d"},
                                       {"#ffffff", "#15171b"},
                                       {"#4d4d4d", "#c4c4c4"},
                                       {"#0072b2", "#56b4e9"},
                                       {"#d55e00", "#f08a3c"},
                                       {"#009e73", "#2cc59a"},
                                       {"#cc79a7", "#dd94bc"},
                                       {"#e69f00", "#f0d442"}}};

// `property` is fill or stroke.
std::string painted(std::string_view property, Ink ink) {
  const auto index = static_cast<size_t>(ink);
  return fmt::format(R"(class="{}{}" {}="{}")", property[0], index, property, inks.at(index).light);
}

// Most of a large page's bytes and time go here.
std::string coordinates(const std::vector<Spot>& spots) {
  std::string text;
  std::array<char, 32> digits{};
  for (const Spot& spot : spots) {
    for (const double value : {spot.x, spot.y}) {
      const double rounded = std::round(value * 10) / 10;
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), rounded).ptr) += ' ';
    }
  }
  if (!text.empty()) text.pop_back();
  return text;
}

bool continues_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

double byte_width(char byte) {
  if (continues_letter(byte)) return 0;
  if (static_cast<unsigned char>(byte) >= 0xe0) return font_size;
  if (std::string_view("ijlftrI .,:()[]-").find(byte) != std::string_view::npos) {
    return 0.32 * font_size;
  }
  if (std::string_view("mwMW%@").find(byte) != std::string_view::npos) return 0.92 * font_size;
  return (byte >= 'A' && byte <= 'Z' ? 0.72 : 0.57) * font_size;
}

}  // namespace

std::string dark_ink_rules() {
  std::string rules;
  for (size_t index = 0; index < inks.size(); ++index) {
    rules += fmt::format(".f{0}{{fill:{1}}}.s{0}{{stroke:{1}}}", index, inks.at(index).dark);
  }
  return rules;
}

double text_width(const std::string& text) {
  double width = 0;
  for (const char byte : text) width += byte_width(byte);
  return width;
}

std::string shortened(const std::string& text, double width) {
  if (text_width(text) <= width) return text;
  const double half = (width - font_size) / 2;
  size_t head = 0;
  for (double used = 0; head < text.size() && (used += byte_width(text[head])) <= half;) ++head;
  size_t tail = text.size();
  for (double used = 0; tail > head && (used += byte_width(text[tail - 1])) <= half;) --tail;
  while (tail < text.size() && continues_letter(text[tail])) ++tail;
  return text.substr(0, head) + "…" + text.substr(tail);
}

void Canvas::line(const std::vector<Spot>& spots, const Stroke& stroke) {
  const std::string dashes =
      *stroke.dashes == '\0' ? "" : fmt::format(R"( stroke-dasharray="{}")", stroke.dashes);
  body_ += fmt::format(R"(<polyline {} stroke-width="{}"{} points="{}"/>)",
                       painted("stroke", stroke.ink), stroke.width, dashes, coordinates(spots));
}

void Canvas::shade(const std::vector<Spot>& outline, Ink ink) {
  body_ += fmt::format(R"(<polygon {} fill-opacity="0.2" points="{}"/>)", painted("fill", ink),
                       coordinates(outline));
}

void Canvas::dot(Spot centre, Ink ink, bool filled) {
  const auto disc = [&](double radius, Ink colour) {
    body_ += fmt::format(R"(<circle {} cx="{:.1f}" cy="{:.1f}" r="{}"/>)", painted("fill", colour),
                         centre.x, centre.y, radius);
  };
  disc(3.8, ink);
  if (!filled) disc(2.3, Ink::paper);
}

void Canvas::text(Spot spot, const std::string& words, Anchor anchor, Ink ink) {
  constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  body_ += fmt::format(R"(<text {} x="{:.1f}" y="{:.1f}"{}>{}</text>)", painted("fill", ink),
                       spot.x, spot.y + 0.35 * font_size, anchors.at(static_cast<size_t>(anchor)),
                       xml_escaped(words));
}

void Canvas::upright_text(Spot centre, const std::string& words) {
  body_ += fmt::format(R"svg(<g transform="rotate(-90 {:.1f} {:.1f})">)svg", centre.x, centre.y);
  text(centre, words, Anchor::middle);
  body_ += "</g>";
}

std::string Canvas::svg(double height, const std::string& title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" )"
      R"(viewBox="0 0 {0} {1}" font-family="Helvetica, Arial, sans-serif" font-size="{2}" )"
      R"(fill="none" stroke-linejoin="round"><title>{3}</title><rect {4} width="{0}" )"
      R"(height="{1}"/>{5}</svg>)"
      "\n",
      width_, std::ceil(height), font_size, xml_escaped(title), painted("fill", Ink::paper), body_);
}

}  // namespace antipode::host::report

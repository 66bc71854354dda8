#include "host/text/escape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <map>

namespace antipode::host {
namespace {

using boost::locale::conv::utf_to_utf;

std::string utf8(char32_t letter) { return utf_to_utf<char>(&letter, &letter + 1); }

template <class Replacement>
std::string replacing_letters(const std::string& text, Replacement replacement) {
  std::string replaced;
  for (const char32_t letter : utf_to_utf<char32_t>(text)) {
    const bool is_control = letter < U' ' || (letter >= 0x7f && letter < 0xa0);
    replaced += replacement(is_control || letter == 0xfffe || letter == 0xffff ? U' ' : letter);
  }
  return replaced;
}

bool is_among(char32_t letter, std::u32string_view letters) {
  return letters.find(letter) != std::u32string_view::npos;
}

std::string latex_letter(char32_t letter) {
  // Braces keep TeX from joining a character with its neighbour, or from reading it as an option.
  static const std::map<char32_t, const char*> commands{
      {U'\\', "\\textbackslash{}"},     {U'~', "\\textasciitilde{}"}, {U'^', "\\textasciicircum{}"},
      {U'<', "\\textless{}"},           {U'>', "\\textgreater{}"},    {U'|', "\\textbar{}"},
      {U'$', "{\\normalfont\\char36}"}, {U'"', "\\texttt{\\char34}"}, {U'±', "$\\pm$"}};
  static constexpr std::array greek{"\\alpha",   "\\beta", "\\gamma",    "\\delta", "\\epsilon",
                                    "\\zeta",    "\\eta",  "\\theta",    "\\iota",  "\\kappa",
                                    "\\lambda",  "\\mu",   "\\nu",       "\\xi",    "o",
                                    "\\pi",      "\\rho",  "\\varsigma", "\\sigma", "\\tau",
                                    "\\upsilon", "\\phi",  "\\chi",      "\\psi",   "\\omega"};
  if (commands.contains(letter)) return commands.at(letter);
  if (is_among(letter, U"&%#_{}")) return "\\" + utf8(letter);
  if (is_among(letter, U"[]*")) return "{" + utf8(letter) + "}";
  if (is_among(letter, U"-`'!?")) return utf8(letter) + "{\\kern0pt}";
  if (letter >= U'α' && letter <= U'ω') return fmt::format("${}$", greek.at(letter - U'α'));
  const bool is_latin =
      letter >= U'À' && letter <= U'ž' && !is_among(letter, U"×÷ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų");
  if (letter < 0x80 || is_latin) return utf8(letter);
  return fmt::format("(U+{:04X})", static_cast<uint32_t>(letter));
}

}  // namespace

bool is_plain_ascii(const std::string& text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string printable(const std::string& text) {
  return is_plain_ascii(text) ? text : replacing_letters(text, utf8);
}

std::string csv_escaped(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  std::string field = first != std::string::npos && is_among(text[first], U"=+-@") ? "'" : "";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return field.find_first_of(",;\"\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string markdown_escaped(const std::string& text) {
  return replacing_letters(text, [](char32_t letter) {
    return (is_among(letter, U"\\`*_[]<>&|$#~") ? "\\" : "") + utf8(letter);
  });
}

std::string xml_escaped(const std::string& text) {
  return replacing_letters(text, [](char32_t letter) {
    return is_among(letter, U"<>&\"'") ? fmt::format("&#{};", static_cast<uint32_t>(letter))
                                       : utf8(letter);
  });
}

std::string latex_escaped(const std::string& text) { return replacing_letters(text, latex_letter); }

}  // namespace antipode::host

// Users' text, made to stay text in each format.
#pragma once

#include <string>

namespace antipode::host {

// Printable ASCII, in which each byte is one letter wide.
bool is_plain_ascii(const std::string& text);

// Valid UTF-8 on one line: control characters become spaces. All but CSV do this too.
std::string printable(const std::string& text);

// A whole field. An apostrophe goes before what a spreadsheet would take for a formula.
std::string csv_escaped(const std::string& text);
std::string markdown_escaped(const std::string& text);
std::string xml_escaped(const std::string& text);
// For pdflatex with no package: a character that it cannot set is written as its code point.
std::string latex_escaped(const std::string& text);

}  // namespace antipode::host

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugins/datasets/text/lines.hpp"

namespace antipode {

// The top level of a JSON object.
struct Members {
  enum class Type { null, text, number, other };
  struct Value {
    Type type = Type::other;
    std::string text;  // of a number too, as written
  };

  std::vector<std::string> keys;
  std::vector<Value> values;

  // Fails the current line unless it is one object.
  void parse(std::string_view line, const Lines& lines);
};

}  // namespace antipode

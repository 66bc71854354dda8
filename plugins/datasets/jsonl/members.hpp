#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugins/datasets/text/lines.hpp"

namespace antipode {

// The top level of a JSON object.
struct Members {
  enum class Type { null, text, number, boolean, other };
  struct Value {
    Type type = Type::other;
    std::string text;  // of a number or boolean too, as written
  };

  std::vector<std::string> keys;
  std::vector<Value> values;

  // Empty where the key is not there, or holds no single value.
  std::string_view text_of(std::string_view key) const;

  // Fails the current line unless it is one object.
  void parse(std::string_view line, const Lines& lines);
};

}  // namespace antipode

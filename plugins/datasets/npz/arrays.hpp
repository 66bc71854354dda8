#pragma once

#include <map>
#include <string>
#include <string_view>

#include "plugins/datasets/npz/array.hpp"

namespace antipode {

// The members of an .npz file, which is a zip of .npy files. All faults throw NpzError.
class Arrays {
 public:
  explicit Arrays(std::string_view zip);

  // Removes it.
  Array take(const std::string& name);

 private:
  std::map<std::string, std::string> files_;
  std::string names_;  // for a message
};

}  // namespace antipode

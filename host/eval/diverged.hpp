#pragma once

#include <stdexcept>
#include <string>

namespace antipode::host {

class Diverged : public std::runtime_error {
 public:
  explicit Diverged(const std::string& what)
      : std::runtime_error("diverged: " + what + " is not finite; try a lower learning rate") {}
};

}  // namespace antipode::host

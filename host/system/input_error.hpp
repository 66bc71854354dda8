#pragma once

#include <stdexcept>

namespace antipode::host {

// The user's command, experiment file, data file or database is wrong: exit status 2. The message
// says what is wrong, where, and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace antipode::host

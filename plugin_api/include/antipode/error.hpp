// Exceptions on either side of the ABI, and messages across it.
#pragma once

#include <exception>
#include <stdexcept>
#include <string>

#include "antipode/abi.h"

namespace antipode {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void throw_if(antipode_error error) {
  if (error != nullptr) throw Error(error);
}

// Runs `body` at the C edge, where no exception may pass.
template <class Body>
antipode_error guarded(Body&& body) noexcept {
  thread_local std::string message;
  try {
    body();
    return nullptr;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

}  // namespace antipode

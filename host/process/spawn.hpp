#pragma once

#include <sys/types.h>
#include <map>
#include <string>
#include <vector>

namespace antipode::host {

struct Spawn {
  std::string program;                  // a path, or a name to find on the PATH
  std::vector<std::string> arguments;   // with the program's name first
  std::map<int, int> files = {};        // by its number there, each open file that it gets
  std::vector<std::string> unset = {};  // it gets no variable that starts with one of these
};

// Throws std::system_error.
pid_t spawn(Spawn request);

// Runs a program to its end, with no shell. Its standard error is the user's. Throws InputError.
std::string output_of(const std::vector<std::string>& words, std::vector<std::string> unset);

}  // namespace antipode::host

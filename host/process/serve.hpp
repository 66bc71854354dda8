// A child's side of child.hpp.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "host/system/files.hpp"

namespace antipode::host {

// A child's command line is PROGRAM --worker TASK PARENT, and these are its first open files.
inline constexpr std::string_view worker_option = "--worker";
enum WorkerFile { request_file = 3, answer_file, first_given_file };

// The nth of the files that the parent has handed over.
inline FileDescriptor given_file(int nth) { return FileDescriptor(first_given_file + nth); }

// Turns a request into an answer. An exception's message goes to the parent.
using Task = std::string (*)(std::string_view request);

// If the arguments are a child's, this does its task and ends the process. Otherwise it returns.
void serve_if_child(const std::vector<std::string>& arguments,
                    const std::map<std::string, Task>& tasks);

}  // namespace antipode::host

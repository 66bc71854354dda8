#include "host/process/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <system_error>
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

pid_t spawn(Spawn request) {
  std::vector<char*> arguments(request.arguments.size() + 1);
  std::ranges::transform(request.arguments, arguments.begin(),
                         [](std::string& word) { return word.data(); });
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto starts = [&](const std::string& start) {
      return std::string_view(*variable).starts_with(start);
    };
    if (std::ranges::none_of(request.unset, starts)) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // From numbers above all the targets, so that placing one file cannot close another.
  std::vector<FileDescriptor> moved;
  for (const auto& [target, file] : request.files) {
    moved.emplace_back(fcntl(file, F_DUPFD_CLOEXEC, request.files.rbegin()->first + 1));
    posix_spawn_file_actions_adddup2(&actions, moved.back().number(), target);
  }
  pid_t process = 0;
  const int fault = posix_spawnp(&process, request.program.c_str(), &actions, nullptr,
                                 arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0)
    throw std::system_error(fault, std::generic_category(),
                            "cannot start " + request.arguments.front());
  return process;
}

std::string output_of(const std::vector<std::string>& words, std::vector<std::string> unset) try {
  const FileDescriptor output = memory_file();
  int status = 0;
  waitpid(spawn({words.front(), words, {{STDOUT_FILENO, output.number()}}, std::move(unset)}),
          &status, 0);
  if (status != 0) throw InputError(words.front() + " failed, for the reason above");
  return read_file(output.path());
} catch (const std::system_error& error) {
  throw InputError(error.what());
}

}  // namespace antipode::host

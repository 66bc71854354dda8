#include "host/slurm/tools.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iterator>
#include <sstream>

#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// No shell is involved. The command's standard error is the user's.
std::string output_of(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const FileDescriptor output(memfd_create("output", MFD_CLOEXEC));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  pid_t process = 0;
  const int fault =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) {
    throw InputError(fmt::format("cannot start {} ({}): this needs a machine with Slurm", words[0],
                                 std::generic_category().message(fault)));
  }
  int status = 0;
  waitpid(process, &status, 0);
  if (status != 0) throw InputError(words[0] + " failed, for the reason above");
  return read_file(fmt::format("/proc/self/fd/{}", output.number()));
}

}  // namespace

std::string sbatch(const std::filesystem::path& script, std::vector<std::string> options) {
  options.insert(options.begin(), {"sbatch", "--parsable"});
  options.push_back(script);
  // The last line is ID or ID;CLUSTER. A site's own checks may print others.
  std::istringstream lines(output_of(options));
  std::string id;
  for (std::string line; lines >> line;) id = line.substr(0, line.find(';'));
  return id;
}

std::set<std::string> squeue() {
  std::istringstream lines(
      output_of({"squeue", "--me", "--all", "--array", "--noheader", "--format=%F %i"}));
  return {std::istream_iterator<std::string>(lines), {}};
}

}  // namespace antipode::host

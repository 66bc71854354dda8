#include "host/process/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "host/process/serve.hpp"
#include "host/process/signals.hpp"
#include "host/process/spawn.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

using How = ChildEnd::How;

int checked_call(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  return result;
}

// Held open, so that all of a call's workers are one program, even if it is rebuilt meanwhile.
std::string path_of(Program program) {
  if (program == Program::antipode) return "/proc/self/exe";
  static const FileDescriptor held = [] {
    const auto path = executable_path().replace_filename("antipode-worker");
    const FileDescriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!file) throw InputError(path.string() + " is missing: install Antipode again");
    constexpr int above_given_files = 32;
    return FileDescriptor(checked_call(fcntl(file.number(), F_DUPFD_CLOEXEC, above_given_files)));
  }();
  return held.path();
}

std::string death_text(int wait_status) {
  if (WIFEXITED(wait_status)) {
    return fmt::format("the process exited with status {} before it had finished",
                       WEXITSTATUS(wait_status));
  }
  const int signal = WTERMSIG(wait_status);
  const char* name = sigabbrev_np(signal);
  return fmt::format("killed by signal {} (SIG{}, {}){}", signal, name == nullptr ? "RT" : name,
                     strsignal(signal),
                     signal == SIGKILL ? "; if memory ran out, try fewer --jobs" : "");
}

}  // namespace

Child::Child(Program program, const char* task, std::string_view request,
             const std::vector<int>& files)
    : answer_(memory_file()) {
  watch_children();
  std::array<int, 2> ends{};
  checked_call(pipe2(ends.data(), O_CLOEXEC));
  output_ = FileDescriptor(ends[0]);
  const FileDescriptor write_end(ends[1]);
  fcntl(output_.number(), F_SETFL, O_NONBLOCK);
  const FileDescriptor question = memory_file(request);
  std::map<int, int> numbers{{STDOUT_FILENO, write_end.number()},
                             {STDERR_FILENO, write_end.number()},
                             {request_file, question.number()},
                             {answer_file, answer_.number()}};
  for (int number = first_given_file; const int file : files) numbers[number++] = file;
  process_ = spawn({path_of(program),
                    {"antipode-worker", std::string(worker_option), task, std::to_string(getpid())},
                    numbers});
}

Child::~Child() {
  if (process_ <= 0) return;
  send(SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Child::send(int signal) const {
  if (process_ > 0) kill(process_, signal);
}

void Child::enforce(double timeout) {
  if (timeout <= 0 || age() <= timeout) return;
  cause_ = fmt::format("still running at its timeout of {} s", timeout);
  send(SIGKILL);
}

std::string Child::read_output() {
  // One pipe's worth, so that a child that never stops printing cannot hold its parent.
  std::array<char, 1U << 16U> chunk;
  const ssize_t length = output_ ? read(output_.number(), chunk.data(), chunk.size()) : -1;
  if (length == 0) output_ = {};
  return {chunk.data(), static_cast<size_t>(std::max<ssize_t>(length, 0))};
}

std::optional<ChildEnd> Child::reap() {
  int status = 0;
  if (waitpid(process_, &status, WNOHANG) != process_) return std::nullopt;
  process_ = -1;
  // An answer ends with a byte that says what it is.
  ChildEnd end{How::died, status == 0 ? read_file(answer_.path()) : ""};
  if (end.text.empty()) {
    end.text = cause_.empty() ? death_text(status) : cause_;
  } else {
    end.how = How{end.text.back()};
    end.text.pop_back();
  }
  return end;
}

ChildEnd Child::wait(double timeout, const std::function<void(std::string_view)>& on_output) {
  for (;;) {
    await_event({output_file()}, 100);
    if (stop_requests() > 0) throw Stopped();
    enforce(timeout);
    const std::optional<ChildEnd> end = reap();
    on_output(read_output());
    if (end) return *end;
  }
}

}  // namespace antipode::host

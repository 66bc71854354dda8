#include "host/schedule/child.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "host/schedule/signals.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

using How = ChildEnd::How;

int checked_call(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  return result;
}

// The stack names the library that crashed.
void print_stack(int signal) {
  std::array<void*, 24> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  constexpr int own_frames = 2;
  backtrace_symbols_fd(frames.data() + own_frames, depth - own_frames, STDERR_FILENO);
  std::raise(signal);
}

void print_stack_on_crash() {
  struct sigaction action {};
  action.sa_handler = print_stack;
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    sigaction(signal, &action, nullptr);
  }
}

// The answer ends with a byte that says what it is.
[[noreturn]] void be_child(const std::function<std::string()>& work, int answer_file) {
  print_stack_on_crash();
  std::string answer;
  try {
    answer = work();
    answer += static_cast<char>(How::answered);
  } catch (const InputError& error) {
    answer = std::string(error.what()) + static_cast<char>(How::refused_input);
  } catch (const std::bad_alloc&) {
    answer = std::string("out of memory") + static_cast<char>(How::threw);
  } catch (const std::exception& error) {
    answer = std::string(error.what()) + static_cast<char>(How::threw);
  } catch (...) {
    answer = std::string("a plugin threw an unknown exception") + static_cast<char>(How::threw);
  }
  std::FILE* file = fdopen(answer_file, "w");
  const bool sent = file != nullptr && std::fwrite(answer.data(), answer.size(), 1, file) == 1 &&
                    std::fflush(file) == 0;
  if (!sent) std::perror("cannot hand back the result");
  std::fflush(stdout);
  // The parent's destructors, its database's among them, are not this process's to run.
  _exit(sent ? 0 : 1);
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

Child::Child(const std::function<std::string()>& work)
    : answer_(checked_call(memfd_create("answer", MFD_CLOEXEC))) {
  watch_children();
  // The first backtrace loads a library, which a crashed process could not.
  static void* frame = nullptr;
  if (frame == nullptr) backtrace(&frame, 1);

  std::array<int, 2> ends{};
  checked_call(pipe2(ends.data(), O_CLOEXEC));
  output_ = FileDescriptor(ends[0]);
  const FileDescriptor write_end(ends[1]);
  fcntl(output_.number(), F_SETFL, O_NONBLOCK);
  std::fflush(nullptr);
  const pid_t parent = getpid();
  process_ = checked_call(fork());
  if (process_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  dup2(write_end.number(), STDOUT_FILENO);
  dup2(write_end.number(), STDERR_FILENO);
  // So that a plugin's last words before a crash are kept.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  // Each step frees and takes the same large buffers. Returned to the system, they would come back
  // a page fault at a time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  be_child(work, answer_.number());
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
  rusage usage{};
  if (wait4(process_, &status, WNOHANG, &usage) != process_) return std::nullopt;
  process_ = -1;
  ChildEnd end{How::died, "", 1024.0 * static_cast<double>(usage.ru_maxrss)};
  if (status == 0) end.text = read_file(fmt::format("/proc/self/fd/{}", answer_.number()));
  if (end.text.empty()) {
    end.text = cause_.empty() ? death_text(status) : cause_;
  } else {
    end.how = How{end.text.back()};
    end.text.pop_back();
  }
  return end;
}

}  // namespace antipode::host

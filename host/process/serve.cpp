#include "host/process/serve.hpp"

#include <execinfo.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <fstream>
#include "host/process/child.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// The stack names the library that crashed.
void print_stack(int signal) {
  std::array<void*, 24> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  constexpr int own_frames = 2;
  backtrace_symbols_fd(frames.data() + own_frames, depth - own_frames, STDERR_FILENO);
  std::raise(signal);
}

void print_stack_on_crash() {
  // The first backtrace loads a library, which a crashed process could not.
  void* frame = nullptr;
  backtrace(&frame, 1);
  struct sigaction action {};
  action.sa_handler = print_stack;
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    sigaction(signal, &action, nullptr);
  }
}

void become_worker(const std::string& parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (std::to_string(getppid()) != parent) _exit(1);
  prctl(PR_SET_NAME, "antipode-worker");
  print_stack_on_crash();
  // So that a plugin's last words before a crash are kept.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  // Each step frees and takes the same large buffers. Returned to the system, they would come back
  // a page fault at a time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

ChildEnd answer_to(const std::function<std::string()>& work) try {
  return {ChildEnd::How::answered, work()};
} catch (const InputError& error) {
  return {ChildEnd::How::refused_input, error.what()};
} catch (const std::bad_alloc&) {
  return {ChildEnd::How::threw, "out of memory"};
} catch (const std::exception& error) {
  return {ChildEnd::How::threw, error.what()};
} catch (...) {
  return {ChildEnd::How::threw, "a plugin threw an unknown exception"};
}

}  // namespace

void serve_if_child(const std::vector<std::string>& arguments,
                    const std::map<std::string, Task>& tasks) {
  if (arguments.size() != 3 || arguments[0] != worker_option) return;
  become_worker(arguments[2]);
  const ChildEnd end = answer_to(
      [&] { return tasks.at(arguments[1])(read_file(FileDescriptor(request_file).path())); });
  const FileDescriptor answer(answer_file);
  std::ofstream stream(answer.path(), std::ios::binary);
  stream << end.text << static_cast<char>(end.how) << std::flush;
  if (!stream) std::perror("cannot hand back the result");
  // A plugin's destructors and threads get no chance to spoil a result that is complete.
  _exit(stream ? 0 : 1);
}

}  // namespace antipode::host

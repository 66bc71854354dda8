#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include <vector>
#include "host/system/files.hpp"
#include "host/system/stopwatch.hpp"

namespace antipode::host {

struct ChildEnd {
  enum class How : char { answered, refused_input, threw, died };

  How how;
  std::string text;  // the answer, the exception's message, or how the process ended
};

// The program that a worker starts from. `antipode-worker` links few libraries, and so starts in a
// fraction of the time that `antipode` takes.
enum class Program { antipode, worker };

// A request that a new process serves (see serve.hpp). It dies with this object and with its
// parent.
class Child {
 public:
  // The worker finds the open `files` with given_file.
  Child(Program program, const char* task, std::string_view request,
        const std::vector<int>& files = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  double age() const { return clock_.seconds(); }
  void send(int signal) const;
  // Kills it if it is older than `timeout` seconds; 0 is no limit.
  void enforce(double timeout);

  // Its standard output and error. The file is -1 once they are closed.
  int output_file() const { return output_.number(); }
  std::string read_output();

  // Nothing while it runs. Read its output once more afterwards.
  std::optional<ChildEnd> reap();

  // Waits for its end, and calls `on_output` with what it has printed, at least ten times a second.
  // Throws Stopped.
  ChildEnd wait(double timeout, const std::function<void(std::string_view)>& on_output);

 private:
  Stopwatch clock_;
  FileDescriptor answer_;
  FileDescriptor output_;
  pid_t process_ = -1;
  std::string cause_;
};

}  // namespace antipode::host

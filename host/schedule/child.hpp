#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "host/system/files.hpp"
#include "host/system/stopwatch.hpp"

namespace antipode::host {

struct ChildEnd {
  enum class How : char { answered, refused_input, threw, died };

  How how;
  std::string text;   // the answer, the exception's message, or how the process ended
  double peak_bytes;  // resident
};

// A function that runs in a forked process, which dies with this object and with its parent. The
// parent must have started no threads.
class Child {
 public:
  explicit Child(const std::function<std::string()>& work);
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

 private:
  Stopwatch clock_;
  FileDescriptor answer_;
  FileDescriptor output_;
  pid_t process_ = -1;
  std::string cause_;
};

}  // namespace antipode::host

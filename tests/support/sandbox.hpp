#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace antipode::test {

struct Finished {
  int status;  // the exit status, or 128 plus the signal
  std::string out;
  std::string err;
};

// A scratch folder in which programs run as a user would run them, with a cache of its own.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::filesystem::path path(const std::string& name = "") const { return folder_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

  Finished execute(const std::vector<std::string>& command) const;
  Finished antipode(std::vector<std::string> arguments) const;

  std::map<std::string, std::string> environment;  // added to the test's own

 private:
  std::filesystem::path folder_;
};

}  // namespace antipode::test

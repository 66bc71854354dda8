#include "tests/support/sandbox.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "host/system/files.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace

Sandbox::Sandbox() {
  std::string pattern = std::filesystem::temp_directory_path() / "antipode-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
  // With a mirror that is empty, no test can start a real download.
  environment = {{"ANTIPODE_CACHE", path("cache")},
                 {"ANTIPODE_MIRROR", "file://" + path("mirror").string()},
                 {"ANTIPODE_PLUGINS", ""}};
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Sandbox::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Sandbox::read(const std::string& name) const { return host::read_file(path(name)); }

Finished Sandbox::execute(const std::vector<std::string>& command) const {
  std::string line = "cd " + shell_word(folder_) + " &&";
  for (const auto& [name, value] : environment)
    line.append(" " + name + "=").append(shell_word(value));
  for (const std::string& word : command) line += " " + shell_word(word);
  const int status = std::system((line + " </dev/null >.stdout 2>.stderr").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".stdout"),
          read(".stderr")};
}

Finished Sandbox::antipode(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), antipode_executable());
  return execute(arguments);
}

}  // namespace antipode::test

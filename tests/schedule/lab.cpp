#include "tests/schedule/lab.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "host/artifacts/run_files.hpp"
#include "host/store/database.hpp"
#include "host/system/digest.hpp"
#include "host/system/stopwatch.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

Lab::Lab() {
  environment["ANTIPODE_PLUGINS"] = test_plugin_folder("faulty");
  environment["WAYWARD_TRACE"] = path("trace");
  std::string train = "user,item\n";
  std::string test = "user,item\nstranger,i0\nu0,novelty\n";
  for (int user = 0; user < 30; ++user) {
    for (int n = 0; n < 8; ++n) {
      (n == 3 ? test : train) += fmt::format("u{},i{}\n", user, (user + n * n) % 41);
    }
  }
  write("train.csv", train);
  write("test.csv", test);
}

void Lab::experiment(const std::string& top, const std::string& tables) const {
  write("e.toml", "name = 'e'\n" + top + R"(
[[dataset]]
label = 'small'
plugin = 'table'
train = 'train.csv'
test = 'test.csv'
[[model]]
plugin = 'lightgcn'
dim = 8
learning_rate = 0.05
[train]
epochs = 6
batch_size = 64
[eval]
every = 1
metrics = ['ndcg@5', 'recall@5']
)" + tables);
}

Finished Lab::run(const Words& options) const {
  Finished finished = try_run(options);
  EXPECT_EQ(finished.status, 0) << finished.err;
  return finished;
}

Finished Lab::try_run(Words options) const {
  options.insert(options.begin(), {"run", "e.toml"});
  return antipode(options);
}

std::string Lab::rows(const std::string& sql, const std::string& database) const {
  const SQLite::Database connection = host::open_if_present(path(database));
  std::string text;
  for (SQLite::Statement query(connection, sql); query.executeStep();) {
    if (!text.empty()) text += '\n';
    for (int n = 0; n < query.getColumnCount(); ++n) {
      const SQLite::Column value = query.getColumn(n);
      text += n > 0 ? "|" : "";
      text += value.isFloat() ? fmt::format("{}", value.getDouble()) : value.getString();
    }
  }
  return text;
}

void Lab::change(const std::string& sql) const {
  SQLite::Database(path("results.db").string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(sql);
}

std::string Lab::findings(const std::string& database) const {
  std::string text;
  for (const char* sql :
       {"SELECT run_id, sampler, seed, status, error, best_epoch, epochs, steps FROM runs ORDER BY "
        "1, 2",
        "SELECT run_id, split, metric, value FROM results ORDER BY 1, 2, 3",
        "SELECT run_id, epoch, split, metric, steps, value FROM curves ORDER BY 1, 2, 3, 4",
        "SELECT run_id, grouping, bucket, metric, users, value FROM breakdown ORDER BY 1, 2, 3, "
        "4"}) {
    text += rows(sql, database) + "\n";
  }
  std::istringstream ids(
      rows("SELECT run_id FROM runs WHERE status = 'done' ORDER BY 1", database));
  for (std::string id; ids >> id;) {
    text += host::file_digest(host::RunFiles::weights(path(database)).path(id)) + "\n";
  }
  return text;
}

size_t Lab::traced(const std::string& event) const {
  std::ifstream lines(path("trace"));
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) count += line.starts_with(event) ? 1 : 0;
  return count;
}

Background::Background(const Lab& lab, const Words& arguments) {
  // Orphaned workers then become this process's children, so that it can wait for them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const std::string executable = antipode_executable();
  std::vector<const char*> words{executable.c_str()};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  process_ = fork();
  if (process_ < 0) throw std::runtime_error("cannot fork");
  setpgid(process_, 0);
  if (process_ > 0) return;
  std::filesystem::current_path(lab.path());
  for (const auto& [name, value] : lab.environment) setenv(name.c_str(), value.c_str(), 1);
  const int output = open("background.log", O_WRONLY | O_CREAT | O_APPEND, 0666);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  execv(words[0], const_cast<char* const*>(words.data()));
  _exit(127);
}

Background::~Background() {
  if (process_ == 0) return;
  kill(-process_, SIGKILL);
  wait();
}

int Background::wait() {
  int status = 0;
  waitpid(process_, &status, 0);
  while (waitpid(-process_, nullptr, 0) > 0) {
  }
  process_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool eventually(const std::function<bool()>& condition, int pause_ms) {
  for (const host::Stopwatch clock; clock.seconds() < 120; usleep(1000 * pause_ms)) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace antipode::test

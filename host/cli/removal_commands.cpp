#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>
#include <functional>
#include <iostream>
#include "host/artifacts/run_locks.hpp"
#include "host/cli/command.hpp"
#include "host/slurm/submission.hpp"
#include "host/store/removal.hpp"
#include "host/system/input_error.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

constexpr Option yes_option{"yes", nullptr, "Removes without asking"};

bool is_confirmed(const Arguments& arguments) {
  if (arguments.has(yes_option.name)) return true;
  std::fflush(stdout);
  if (isatty(STDIN_FILENO) == 0) throw InputError("nothing is removed: add --yes to remove this");
  fmt::print(stderr, "Remove this for good? [y/N] ");
  std::string answer;
  std::getline(std::cin, answer);
  return answer == "y" || answer == "Y" || answer == "yes";
}

// Lists what `remove` would take away, and calls it again if the user agrees.
int remove_if_confirmed(const Arguments& arguments, const char* afterwards,
                        const std::function<Removal(SQLite::Database&, bool commit)>& remove) {
  const std::filesystem::path path = arguments.database();
  open_for_reading(path);  // so that none is created
  SQLite::Database database = open_for_writing(path);
  const RunLocks alone(path, RunLocks::Access::exclusive);
  return explaining_faults(path, [&] {
    // Their results would otherwise come in afterwards.
    const std::vector<OpenSubmission> submissions = open_submissions(path);
    if (std::ranges::any_of(submissions, &OpenSubmission::is_alive)) {
      throw InputError("Slurm still has jobs for this database: wait for them, or cancel them");
    }
    collect(database, submissions);
    const Removal listed = remove(database, false);
    if (listed.empty()) {
      fmt::print("There is nothing to remove.\n");
      return 0;
    }
    for (const std::string& line : listed) fmt::print("{}\n", printable(line));
    if (!is_confirmed(arguments)) return 1;
    remove(database, true);
    fmt::print("{}\n", afterwards);
    return 0;
  });
}

int forget(const Arguments& arguments) {
  return remove_if_confirmed(
      arguments, "Forgotten. `antipode gc` frees the runs and their weights.",
      [&](SQLite::Database& database, bool commit) {
        const auto name = arguments.first_operand();
        return forget_variants(database,
                               arguments.variant()
                                   ? std::vector{find_variant(database, name, arguments.variant())}
                                   : variants_of(database, name),
                               commit);
      });
}

int gc(const Arguments& arguments) {
  return remove_if_confirmed(arguments, "Removed.", [&](SQLite::Database& database, bool commit) {
    return collect_garbage(database, arguments.has("history"), commit);
  });
}

const CommandRegistration forget_registration(
    {"forget",
     {"EXPERIMENT"},
     "Drops an experiment, or one variant of it, from the database",
     {{"variant", "N", "Only this variant, as `status` numbers them"}, yes_option, db_option},
     {"forget trial", "forget paper --variant 2 --yes"},
     forget});

const CommandRegistration gc_registration(
    {"gc",
     {},
     "Frees the runs, weights and other files that no experiment refers to",
     {{"history", nullptr, "Also frees the runs that only the view `history` shows"},
      yes_option,
      db_option},
     {"gc", "gc --history --yes"},
     gc});

}  // namespace

}  // namespace antipode::host

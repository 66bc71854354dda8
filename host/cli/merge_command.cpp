#include <fmt/core.h>

#include "host/artifacts/run_locks.hpp"
#include "host/cli/command.hpp"
#include "host/store/merge.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

int merge_databases(const Arguments& arguments) {
  for (const std::string& source : arguments.operands()) check_for_merging(source);
  SQLite::Database target = open_for_writing(arguments.database());
  const RunLocks locks(arguments.database(), RunLocks::Access::shared);
  int status = 0;
  for (const std::string& source : arguments.operands()) {
    const Merged merged =
        explaining_faults(arguments.database(), [&] { return merge_into(target, source); });
    fmt::print("{}: added {} finished and {} failed runs\n", source, merged.finished,
               merged.failed);
    for (const std::string& line : merged.set_aside) fmt::print("  {}\n", printable(line));
    if (!merged.set_aside.empty()) fmt::print("  The view `history` has these runs.\n");
    if (merged.files_left.empty()) continue;
    fmt::print(stderr,
               "{}: not all of its weights are copied ({}); repeat the command to add them\n",
               source, merged.files_left);
    status = 1;
  }
  return status;
}

const CommandRegistration merge_registration({"merge",
                                              {"DB..."},
                                              "Adds the runs of other databases to this one",
                                              {db_option},
                                              {"merge laptop.db cluster.db --db all.db"},
                                              merge_databases});

}  // namespace
}  // namespace antipode::host

#include <fmt/core.h>

#include "host/cli/command.hpp"
#include "host/inspect/status.hpp"

namespace antipode::host {
namespace {

int print_status(const Arguments& arguments) {
  fmt::print("{}", status_text(arguments.database(), arguments.first_operand()));
  return 0;
}

const CommandRegistration status_registration(
    {"status",
     {"[EXPERIMENT]"},
     "Says which runs are done, out of date, running, failed (and why) or missing",
     {db_option},
     {"status", "status paper --db paper.db"},
     print_status});

}  // namespace
}  // namespace antipode::host

#include "host/cli/command.hpp"
#include "host/inspect/query.hpp"
#include "host/text/row_printer.hpp"

namespace antipode::host {
namespace {

const CommandRegistration sql_registration(
    {"sql",
     {"QUERY"},
     "Answers a read-only query on the results",
     {{"format", "FORMAT", "table (default), csv or json"}, db_option},
     {"sql \"SELECT sampler, mean, sd FROM summary WHERE split = 'test' AND metric = 'ndcg@10'\"",
      "sql --format csv  \"$(cat query.sql)\""},
     [](const Arguments& arguments) {
       print_query(arguments.database(), arguments.operands()[0],
                   arguments.choice("format", row_formats));
       return 0;
     }});

}  // namespace
}  // namespace antipode::host

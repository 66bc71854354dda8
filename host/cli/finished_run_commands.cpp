#include "host/cli/command.hpp"
#include "host/inspect/restored_run.hpp"
#include "host/process/machine.hpp"
#include "host/system/input_error.hpp"
#include "host/text/row_printer.hpp"
#include "host/worker/describing.hpp"

namespace antipode::host {
namespace {

RestoredRun restored_run(const Arguments& arguments) {
  return {arguments.database(), arguments.operands()[0],
          own_plugin_folders(arguments.all(plugins_option.name)),
          arguments.threads().value_or(allowance().cores)};
}

int recommend(const Arguments& arguments) {
  const std::optional<std::string> user = arguments.text("user");
  if (user.has_value() == arguments.has("all")) throw InputError("give either --user ID or --all");
  const auto count = static_cast<uint32_t>(arguments.number("top", 1, 1'000'000).value_or(10));
  const std::string format = arguments.choice("format", row_formats);
  const RestoredRun run = restored_run(arguments);
  user ? run.print_recommendations(*user, count, format)
       : run.print_all_recommendations(count, format);
  return 0;
}

const CommandRegistration recommend_registration(
    {"recommend",
     {"RUN_ID"},
     "Lists a finished run's best new items for one user or for all",
     {{"user", "ID", "The user, as the data names it"},
      {"all", nullptr, "Every user, in place of --user"},
      {"top", "K", "How many items (default: 10)"},
      {"format", "FORMAT", "table (default), csv or json"},
      threads_option,
      db_option,
      plugins_option},
     {"recommend 90e8e7f35311 --user 42 --top 5", "recommend 90e8e7f35311 --all --format csv"},
     recommend});

const CommandRegistration export_registration(
    {"export",
     {"RUN_ID", "DIR"},
     "Writes a finished run's embeddings as .npy files, with their ids",
     {threads_option, db_option, plugins_option},
     {"export 90e8e7f35311 embeddings"},
     [](const Arguments& arguments) {
       restored_run(arguments).export_embeddings(arguments.operands()[1]);
       return 0;
     }});

}  // namespace
}  // namespace antipode::host

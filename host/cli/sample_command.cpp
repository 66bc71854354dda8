#include "host/cli/command.hpp"
#include "host/cli/foreground.hpp"
#include "host/inspect/sample_counts.hpp"

namespace antipode::host {
namespace {

int sample_negatives(const Arguments& arguments) {
  const std::string user = arguments.required("user");
  const uint64_t draws = arguments.number("draws", 1, 10'000'000'000).value_or(1000);
  const std::string format = arguments.choice("format", {"csv", "table", "json"});
  const Registry registry = arguments.registry();
  const Plan plan = make_plan(
      read_experiment(arguments.operands().front(), arguments.all(set_option.name)), registry);
  print_sample_counts(plan, user, draws, format, ForegroundRuntime(arguments));
  return 0;
}

const CommandRegistration sample_registration(
    {"sample",
     {"FILE"},
     "Counts one user's negatives, for each sampler that needs no model",
     {{"user", "ID", "The user, by its id in the first data set"},
      {"draws", "N", "Negatives to draw (default: 1000)"},
      {"format", "FORMAT", "csv (default), table or json"},
      set_option,
      foreground_threads_option,
      plugins_option},
     {"sample experiments/paper.toml --user 2 --draws 100000"},
     sample_negatives});

}  // namespace
}  // namespace antipode::host

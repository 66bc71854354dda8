#include "host/kit/checks.hpp"

#include <fmt/core.h>
#include <poll.h>

#include "host/schedule/child.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

// What the plugin prints goes to standard error.
ChildEnd in_child(const std::function<std::string()>& work, double timeout) {
  Child child(work);
  for (;;) {
    pollfd output{child.output_file(), POLLIN, 0};
    poll(&output, 1, 5);
    child.enforce(timeout);
    const std::optional<ChildEnd> end = child.reap();
    fmt::print(stderr, "{}", child.read_output());
    if (end) return *end;
  }
}

bool print_verdict(const char* name, const char* advice, const ChildEnd& end) {
  const bool passed = end.how == ChildEnd::How::answered;
  fmt::print("{:6}{}{}{}\n", passed ? "ok" : "FAIL", name, end.text.empty() ? "" : ": ",
             printable(end.text));
  if (!passed) fmt::print("      {}\n", advice);
  std::fflush(stdout);
  return passed;
}

}  // namespace

bool check_library(const CheckRequest& request) {
  read_file(request.library);  // a missing file is a wrong command, not a failed check
  constexpr const char* declarations = "declarations are sound";
  constexpr const char* advice =
      "Build it with antipode_add_plugin, and correct what about() declares.";
  const ChildEnd loaded = in_child(
      [&] { return std::string(kind_name(load_plugin(request.library).kind())); }, request.timeout);
  if (loaded.how != ChildEnd::How::answered) return print_verdict(declarations, advice, loaded);

  const ChildEnd planned = in_child(
      [&] { return fmt::format("{} '{}'", loaded.text, Subject(request).plugin().name()); },
      request.timeout);
  if (planned.how == ChildEnd::How::refused_input) {
    throw InputError(planned.text + "\nGive the plugin's settings as --set KEY=VALUE.");
  }
  if (!print_verdict(declarations, advice, planned)) return false;

  const auto checks = loaded.text == "sampler" ? sampler_checks
                      : loaded.text == "model" ? model_checks
                                               : dataset_checks;
  bool passed = true;
  for (const Check& check : checks()) {
    passed &= print_verdict(check.name, check.advice,
                            in_child([&] { return check.run(Subject(request)); }, request.timeout));
  }
  return passed;
}

}  // namespace antipode::host

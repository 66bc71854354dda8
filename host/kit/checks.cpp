#include "host/kit/checks.hpp"

#include <fmt/core.h>

#include "host/process/child.hpp"
#include "host/system/binary.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

// Before the checks of its kind, which count from 0.
enum Step : int { loading = -2, planning };

std::vector<Check> checks_of(std::string_view kind) {
  if (kind == kind_name(Kind::sampler)) return sampler_checks();
  if (kind == kind_name(Kind::loss)) return loss_checks();
  return kind == kind_name(Kind::model) ? model_checks() : dataset_checks();
}

// What the plugin prints goes to standard error.
ChildEnd in_child(const CheckRequest& request, int step) {
  std::string bytes;
  append_binary(bytes, request, step);
  return Child(Program::antipode, checking_task, bytes)
      .wait(request.timeout, [](std::string_view output) { fmt::print(stderr, "{}", output); });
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
  const ChildEnd loaded = in_child(request, loading);
  if (loaded.how != ChildEnd::How::answered) return print_verdict(declarations, advice, loaded);

  const ChildEnd planned = in_child(request, planning);
  if (planned.how == ChildEnd::How::refused_input) {
    throw InputError(planned.text + "\nGive the plugin's settings as --set KEY=VALUE.");
  }
  if (!print_verdict(declarations, advice, planned)) return false;

  bool passed = true;
  for (int step = 0; const Check& check : checks_of(loaded.text)) {
    passed &= print_verdict(check.name, check.advice, in_child(request, step++));
  }
  return passed;
}

std::string serve_checking(std::string_view bytes) {
  CheckRequest request;
  int step = 0;
  take_binary(bytes, request, step);
  if (step == loading) return std::string(kind_name(load_plugin(request.library).kind()));
  choose_instruction_set();
  const Subject subject(request);
  const std::string_view kind = kind_name(subject.plugin().kind());
  if (step == planning) return fmt::format("{} '{}'", kind, subject.plugin().name());
  return checks_of(kind).at(step).run(subject);
}

}  // namespace antipode::host

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "host/cli/command.hpp"
#include "host/kit/checks.hpp"
#include "host/process/serve.hpp"
#include "host/system/input_error.hpp"
#include "host/worker/datasets.hpp"

namespace antipode::host {
namespace {

void print_overview(std::FILE* out) {
  fmt::print(out, "Antipode compares negative samplers for recommenders.\n\n");
  fmt::print(out, "Usage: antipode COMMAND [OPTIONS]\n\n");
  std::ranges::sort(commands(), {},
                    [](const Command& each) { return std::string_view(each.name); });
  for (const Command& command : commands()) {
    fmt::print(out, "  {:<12}{}\n", command.name, command.summary);
  }
  fmt::print(out, "\n`antipode COMMAND --help` gives a command's options, with examples.\n");
}

std::string usage_line(const Command& command) {
  return fmt::format("antipode {} {} [OPTIONS]", command.name, fmt::join(command.operands, " "));
}

void print_command_help(const Command& command) {
  fmt::print("{}\n\nUsage: {}\n\n", command.summary, usage_line(command));
  for (const Option& option : command.options) {
    const char* value_name = option.value_name == nullptr ? "" : option.value_name;
    fmt::print("  {:<24}{}{}\n", fmt::format("--{} {}", option.name, value_name), option.help,
               option.repeatable ? " (repeatable)" : "");
  }
  fmt::print("\nExamples:\n");
  for (const std::string& example : command.examples) fmt::print("  antipode {}\n", example);
}

// A query that starts with an SQL comment is no option.
std::vector<boost::program_options::option> take_commented_query(std::vector<std::string>& words) {
  if (!words.front().starts_with("-- ") && !words.front().starts_with("--\n")) return {};
  const boost::program_options::option operand("", {words.front()});
  words.erase(words.begin());
  return {operand};
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  namespace po = boost::program_options;
  po::options_description known;
  known.add_options()("help,h", "");
  for (const Option& option : command.options) {
    known.add_options()(option.name, new po::untyped_value(option.value_name == nullptr), "");
  }
  std::vector<std::string> operands;
  Arguments::Given options;
  try {
    // An abbreviation would stop working when a later option shares it.
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const auto parsed = po::command_line_parser(words)
                            .options(known)
                            .style(style)
                            .extra_style_parser(take_commented_query)
                            .run();
    for (const po::option& found : parsed.options) {
      const std::string value = found.value.empty() ? "" : found.value.front();
      if (found.position_key >= 0) {
        operands.push_back(value);
      } else {
        options.emplace_back(found.string_key, value);
      }
    }
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}; see `antipode {} --help`", error.what(), command.name));
  }
  return {operands, options};
}

void check_arguments(const Command& command, const Arguments& arguments) {
  const auto& expected = command.operands;
  const auto least = static_cast<size_t>(
      std::ranges::count_if(expected, [](const std::string& name) { return name[0] != '['; }));
  const bool open_ended = !expected.empty() && expected.back().ends_with("...");
  const size_t given = arguments.operands().size();
  if (given < least || (given > expected.size() && !open_ended)) {
    throw InputError(fmt::format("usage: {}", usage_line(command)));
  }
  for (const Option& option : command.options) {
    if (!option.repeatable && arguments.all(option.name).size() > 1) {
      throw InputError(fmt::format("--{} is given twice", option.name));
    }
  }
}

int dispatch(const std::vector<std::string>& words) {
  serve_if_child(words, {{reading_task, serve_reading}, {checking_task, serve_checking}});
  if (words.empty()) {
    print_overview(stderr);
    return 2;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview(stdout);
    return 0;
  }
  if (words[0] == "--version") {
    fmt::print("antipode {} (plugin ABI {})\n", ANTIPODE_VERSION, ANTIPODE_ABI_VERSION);
    return 0;
  }
  const auto command = std::ranges::find(commands(), words[0], &Command::name);
  if (command == commands().end()) {
    throw InputError(fmt::format("'{}' is no command; see `antipode --help`", words[0]));
  }
  const Arguments arguments = parse_arguments(*command, {words.begin() + 1, words.end()});
  if (arguments.has("help")) {
    print_command_help(*command);
    return 0;
  }
  check_arguments(*command, arguments);
  choose_instruction_set();
  return command->run(arguments);
}

}  // namespace
}  // namespace antipode::host

int main(int count, char** words) {
  try {
    const int status = antipode::host::dispatch({words + 1, words + count});
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const antipode::host::InputError*>(&error) != nullptr ? 2 : 1;
  }
}

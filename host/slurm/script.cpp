#include "host/slurm/script.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/slurm/submission.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

bool is_plain(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_=%.,:/+@").find(letter) != std::string::npos;
  });
}

std::string shell_word(const std::string& text) {
  if (is_plain(text)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

// sbatch reads these lines itself, and to the shell they are comments.
std::string directive(const std::string& option) {
  if (!option.starts_with('-') || option.find_first_of("\r\n") != std::string::npos) {
    throw InputError(fmt::format(
        "'{}' is no option of sbatch: give one on one line, as in --sbatch=--account=lab", option));
  }
  if (is_plain(option)) return "#SBATCH " + option + "\n";
  // "-A lab" and "--account lab" are two words.
  const size_t name_end = std::min(option.find_first_of(" ="), option.size() - 1) + 1;
  std::string line = "#SBATCH " + option.substr(0, name_end) + '"';
  for (const char letter : option.substr(name_end)) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter;
  }
  return line + "\"\n";
}

// Slurm expands % in the name of a log. A backslash in it turns that off, so that the tasks then
// share one log.
std::string output_option(const std::string& folder, const char* name) {
  const char special = folder.find('\\') == std::string::npos ? '%' : '\\';
  std::string option = "--output=";
  for (const char letter : folder) option.append(letter == special ? 2 : 1, letter);
  return option + "/" + name;
}

// Of two values for one option, sbatch takes the later.
Script batch_script(std::vector<std::string> own, const SlurmOptions& options,
                    const std::string& commands) {
  own.emplace_back("--open-mode=append");
  if (options.time) own.push_back("--time=" + *options.time);
  if (options.memory) own.push_back("--mem=" + *options.memory);
  if (options.partition) own.push_back("--partition=" + *options.partition);
  own.insert(own.end(), options.extra.begin(), options.extra.end());
  Script script{"#!/bin/sh\n", {}};
  for (const std::string& option : own) {
    script.text += directive(option);
    const size_t name_end = option.find_first_of(" =");
    const bool is_two_words = name_end != std::string::npos && option[name_end] == ' ';
    script.options.push_back(is_two_words ? option.substr(0, name_end) : option);
    if (is_two_words) script.options.push_back(option.substr(name_end + 1));
  }
  script.text += commands;
  return script;
}

}  // namespace

Scripts batch_scripts(const std::filesystem::path& folder, const std::filesystem::path& database,
                      size_t tasks, const SlurmOptions& options) {
  const std::string array =
      fmt::format("--array=0-{}{}", tasks - 1,
                  options.tasks_at_once ? fmt::format("%{}", *options.tasks_at_once) : "");
  const std::string antipode = shell_word(executable_path());
  std::string arguments =
      fmt::format("--db {} --threads {}", shell_word(database), options.threads);
  for (const std::string& argument : options.task_arguments)
    arguments += " " + shell_word(argument);

  // With exec, the signal that announces a preemption reaches the process that can save its runs.
  const std::string task = fmt::format(
      "export ANTIPODE_DATA={}\nexport ANTIPODE_CACHE={}\nexec {} task {} \"$SLURM_ARRAY_TASK_ID\" "
      "{}\n",
      shell_word(absolute(data_folder())), shell_word(absolute(cache_folder())), antipode,
      shell_word(folder), arguments);
  const std::string merge = fmt::format(
      "{} merge --db {} {}/task-*.db\nstatus=$?\n: >{}\nexit $status\n", antipode,
      shell_word(database), shell_word(folder), shell_word(SubmissionFolder{folder}.ended()));
  return {batch_script({"--job-name=antipode", output_option(folder, "task-%a.log"), "--requeue",
                        array, fmt::format("--cpus-per-task={}", options.threads)},
                       options, task),
          batch_script({"--job-name=antipode-merge", output_option(folder, "merge.log")}, options,
                       merge)};
}

}  // namespace antipode::host

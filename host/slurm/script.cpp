#include "host/slurm/script.hpp"

#include <fmt/format.h>

#include <algorithm>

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
std::string heading(std::vector<std::string> own, const SlurmOptions& options) {
  own.emplace_back("--open-mode=append");
  if (options.time) own.push_back("--time=" + *options.time);
  if (options.memory) own.push_back("--mem=" + *options.memory);
  if (options.partition) own.push_back("--partition=" + *options.partition);
  own.insert(own.end(), options.extra.begin(), options.extra.end());
  std::string text = "#!/bin/sh\n";
  for (const std::string& option : own) text += directive(option);
  return text;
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
  return {
      fmt::format("{}export ANTIPODE_DATA={}\nexport ANTIPODE_CACHE={}\n"
                  "exec {} task {} \"$SLURM_ARRAY_TASK_ID\" {}\n",
                  heading({"--job-name=antipode", output_option(folder, "task-%a.log"), "--requeue",
                           array, fmt::format("--cpus-per-task={}", options.threads)},
                          options),
                  shell_word(absolute(data_folder())), shell_word(absolute(cache_folder())),
                  antipode, shell_word(folder), arguments),
      fmt::format(
          "{}exec {} merge --db {} {}/task-*.db\n",
          heading({"--job-name=antipode-merge", output_option(folder, "merge.log")}, options),
          antipode, shell_word(database), shell_word(folder))};
}

}  // namespace antipode::host

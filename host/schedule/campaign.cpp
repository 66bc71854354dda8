#include "host/schedule/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

std::vector<std::string> own_plugin_folders(const std::vector<std::string>& given) {
  const std::filesystem::path shipped = executable_path().parent_path();
  std::vector<std::string> folders;
  for (const auto& folder : plugin_folders({given.begin(), given.end()})) {
    if (folder.empty() || folder == shipped || folder == shipped / "plugins") continue;
    folders.push_back(absolute(folder).lexically_normal());
  }
  return folders;
}

Registry registry_over(const std::vector<std::string>& folders) {
  std::vector<std::filesystem::path> searched = plugin_folders({});
  searched.insert(searched.begin(), folders.begin(), folders.end());
  return Registry(searched);
}

Campaign::Campaign(Plan plan, std::vector<std::string> plugin_folders, const Capacity& capacity)
    : capacity_(capacity),
      shelf_(console_, capacity.all_threads()),
      matrix_(make_matrix(std::move(plan), std::move(plugin_folders), shelf_)) {}

void Campaign::describe_data() {
  for (const auto& [index, data] : matrix_.data) {
    if (data.digest.empty()) continue;
    const std::string& label = matrix_.plan.data[index].label;
    console_.line(fmt::format(
        "{}: {} users, {} items; {} training, {} validation and {} test pairs", label, data.users,
        data.items, data.train_pairs, data.validation_pairs, data.test_pairs));
    if (data.cold_pairs + data.validation_cold_pairs == 0) continue;
    const bool dropped = matrix_.plan.cells.front().run.eval.cold == Cold::drop;
    console_.line(fmt::format(
        "{}: {} test pairs ({} users) and {} validation pairs ({} users) are cold, and {}", label,
        data.cold_pairs, data.cold_users, data.validation_cold_pairs, data.validation_cold_users,
        dropped ? "are dropped" : "count as misses"));
  }
}

std::string Campaign::preview(const std::vector<Job>& jobs) const {
  std::set<std::string_view> missing;
  for (const Job& job : jobs) missing.insert(matrix_.identities[job.cell]);
  const std::vector<std::string> names = configuration_names(matrix_.plan);
  std::string text = " runs  to do  configuration\n";
  for (size_t begin = 0, end = 0; begin < names.size(); begin = end) {
    size_t to_do = 0;
    for (; end < names.size() && names[end] == names[begin]; ++end) {
      to_do += missing.count(matrix_.identities[end]);
    }
    text += fmt::format("{:>5}  {:>5}  {}\n", end - begin, to_do, names[begin]);
  }
  return text + tally(jobs) + "\n";
}

std::string Campaign::tally(const std::vector<Job>& jobs) const {
  const std::set<std::string_view> runs(matrix_.identities.begin(), matrix_.identities.end());
  const size_t cells = matrix_.identities.size();
  const auto to_score = static_cast<size_t>(
      std::ranges::count_if(jobs, [](const Job& job) { return job.found.status == "done"; }));
  return fmt::format("{}: {} run{}{}, {} done{}, {} to do", matrix_.plan.name, runs.size(),
                     runs.size() == 1 ? "" : "s",
                     cells == runs.size() ? "" : fmt::format(" for {} cells", cells),
                     runs.size() - jobs.size() + to_score,
                     to_score == 0 ? "" : fmt::format(" ({} to score on new metrics)", to_score),
                     jobs.size() - to_score);
}

void Campaign::record(SQLite::Database& database) {
  const Plan& plan = matrix_.plan;
  std::set<std::vector<std::string>> planned{plan.source.overrides};
  std::vector<Matrix> earlier;
  // Planning may read data, so it happens outside the lock, and another call may add cells
  // meanwhile.
  for (;;) {
    std::vector<Origin> unplanned;
    {
      auto transaction = write_transaction(database);
      unplanned = shown_origins(database, plan.name);
      std::erase_if(unplanned, [&](const Origin& each) {
        return !planned.insert(each.source.overrides).second;
      });
      if (unplanned.empty()) {
        const size_t hidden = record_matrix(database, matrix_, earlier);
        transaction.commit();
        if (hidden == 0) return;
        return console_.line(fmt::format(
            "{}: the file, a plugin or the data has changed, so {} finished run{} now in the view "
            "`history` only",
            plan.name, hidden, hidden == 1 ? " is" : "s are"));
      }
    }
    for (const Origin& origin : unplanned) {
      if (auto matrix = plan_again(origin)) earlier.push_back(std::move(*matrix));
    }
  }
}

std::optional<Matrix> Campaign::plan_again(const Origin& origin) {
  std::vector<std::string> folders = matrix_.plugin_folders;
  for (const std::string& folder : origin.plugin_folders) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  if (!registries_.contains(folders)) registries_.emplace(folders, registry_over(folders));
  ExperimentSource source = matrix_.plan.source;
  source.overrides = origin.source.overrides;
  try {
    Plan plan = make_plan(source, registries_.at(folders));
    if (plan.name != matrix_.plan.name) return std::nullopt;
    return make_matrix(std::move(plan), folders, shelf_);
  } catch (const InputError& error) {
    console_.line(
        fmt::format("the cells of an earlier call no longer fit the file: {}", error.what()));
    return std::nullopt;
  }
}

size_t Campaign::run(SQLite::Database& database, const std::vector<Job>& jobs,
                     const WorkerOptions& worker) {
  console_.line(tally(jobs));
  return run_jobs(database, matrix_, jobs, {console_, shelf_, capacity_, worker});
}

}  // namespace antipode::host

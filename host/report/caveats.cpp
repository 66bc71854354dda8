#include "host/report/caveats.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace antipode::host::report {
namespace {

struct Mark {
  std::string text;
  const char* legend;  // null if the text says it all
};

void mark_gain(const Gain& gain, const Configuration& setting, const Configuration& baseline,
               std::vector<Mark>& found) {
  if (!setting.runs.empty() &&
      gain.paired_runs != std::max(setting.runs.size(), baseline.runs.size())) {
    found.push_back({fmt::format("{} paired", gain.paired_runs),
                     "paired: the gain is over the seeds that both the sampler and the baseline "
                     "finished."});
  }
  if (gain.lacks_variance()) {
    found.push_back({gain.test.p ? "no variance" : "equals baseline",
                     "no variance, equals baseline: every seed gives the same difference, so the "
                     "test has no noise to go by."});
  }
}

std::vector<Mark> marks_of(const Comparison& comparison, const ComparisonRow& row,
                           const std::string& metric) {
  const Configuration& setting = *row.setting;
  std::vector<Mark> found;
  for (const auto& [status, count] : setting.unfinished) {
    found.push_back({fmt::format("{} {}", count, name_of(status)), nullptr});
  }
  if (!setting.out_of_date.empty()) found.push_back({"out of date", nullptr});
  if (setting.runs.size() == 1 && !setting.is_control()) {
    found.push_back({"one seed", "one seed: nothing tells a gain from noise; list more seeds."});
  }
  if (row.improving > 0) {
    found.push_back({fmt::format("{} still improving", row.improving),
                     "still improving: runs that met the limit of epochs with their best score in "
                     "the last tenth; raise train.epochs."});
  }
  if (row.left_out > 0) {
    found.push_back({fmt::format("{} left out", row.left_out),
                     "left out: settings that could not be picked, since fewer of their seeds "
                     "finished."});
  }
  const ComparisonRow* baseline = comparison.baseline();
  if (baseline != nullptr && row.gains.contains(metric)) {
    mark_gain(row.gains.at(metric), setting, *baseline->setting, found);
  }
  return found;
}

void note_unfinished(const Configurations& settings, std::vector<std::string>& notes) {
  std::map<Status, size_t> unfinished;
  size_t planned = 0;
  for (const Configuration* setting : settings) {
    planned += setting->runs.size();
    for (const auto& [status, count] : setting->unfinished) {
      unfinished[status] += count;
      planned += count;
    }
  }
  if (unfinished.empty()) return;
  std::string note = fmt::format("Runs behind this table: {} planned", planned);
  for (const auto& [status, count] : unfinished)
    note += fmt::format(", {} {}", count, name_of(status));
  notes.push_back(note + ". The command 'antipode status' lists them.");
}

void note_out_of_date(const Configurations& settings, std::vector<std::string>& notes) {
  std::set<std::string> changes;
  for (const Configuration* setting : settings)
    changes.insert(setting->out_of_date.begin(), setting->out_of_date.end());
  if (changes.empty()) return;
  notes.push_back(
      fmt::format("Some runs are out of date, since this has changed: {}. The command 'antipode "
                  "run' repeats them.",
                  fmt::join(changes, "; ")));
}

std::set<const Provenance*> provenances_of(const Comparison& comparison) {
  std::set<const Provenance*> found;
  for (const ComparisonRow& row : comparison.rows) {
    if (row.setting->is_control()) continue;
    for (const RunRecord& run : row.setting->runs) found.insert(run.provenance);
  }
  return found;
}

void note_builds(const Comparison& comparison, std::vector<std::string>& notes) {
  std::map<std::string, std::set<std::string>> builds;
  for (const Provenance* provenance : provenances_of(comparison)) {
    for (const auto& [name, build] : provenance->plugins) {
      builds[name].insert(build.numerics.empty() ? build.digest : build.numerics);
    }
  }
  for (const auto& [name, hashes] : builds) {
    if (hashes.size() == 1) continue;
    notes.push_back(fmt::format("The runs used {} different builds of {}.", hashes.size(), name));
  }
}

void note_own_model_settings(const Comparison& comparison, std::vector<std::string>& notes) {
  const auto model_settings = [](const Configuration* setting) {
    return params_of(setting->params, "model");
  };
  std::set<Params> of_baseline;
  for (const Configuration* setting : comparison.group.all()) {
    if (setting->label() == comparison.baseline_label) of_baseline.insert(model_settings(setting));
  }
  std::set<std::string> labels;
  for (const ComparisonRow& row : comparison.rows) {
    if (!row.gains.empty() && !of_baseline.contains(model_settings(row.setting))) {
      labels.insert(row.setting->label());
    }
  }
  if (labels.empty()) return;
  notes.push_back(
      fmt::format("{} did not run with the model settings of {}: a gain may come from those.",
                  comparison.baseline_label, fmt::join(labels, ", ")));
}

void note_method(const Comparison& comparison, std::vector<std::string>& notes) {
  const auto any_row = [&](auto holds) { return std::ranges::any_of(comparison.rows, holds); };
  const ComparisonRow* baseline = comparison.baseline();
  if (baseline == nullptr || baseline->setting->runs.empty()) {
    if (comparison.group.first().is_control()) return;
    notes.push_back(
        fmt::format("The baseline, {}, has no finished run with this table's data and settings: "
                    "there are no gains.",
                    comparison.baseline_label));
  }
  const auto tests = std::ranges::count_if(comparison.rows, [&](const ComparisonRow& row) {
    const auto gain = row.gains.find(comparison.tested_metric);
    return gain != row.gains.end() && gain->second.test.interval;
  });
  if (tests > 0) {
    notes.push_back(
        fmt::format("Gain: in {} over {}, {} with Holm's correction for {} test{}; better or worse "
                    "means p < {}. The intervals are not corrected.",
                    comparison.tested_metric, comparison.baseline_label,
                    comparison.group.first().split_overlap
                        ? "paired by split, each with its mean over seeds. p: two-sided t-test for "
                          "splits that overlap (Nadeau and Bengio),"
                        : "paired by seed. p: two-sided paired t-test",
                    tests, tests == 1 ? "" : "s", significance));
  }
  if (any_row([](const ComparisonRow& row) { return row.picked; })) {
    notes.push_back(fmt::format("best of: the setting with the best mean validation {}.",
                                comparison.metrics.front()));
  }
  if (!comparison.group.has_validation &&
      any_row([](const ComparisonRow& row) { return row.rivals > 1; })) {
    notes.emplace_back(
        "There is no validation split, so no setting is picked and all are shown. To take the "
        "best of them is to tune on the test set.");
  }
}

}  // namespace

std::string verdict(const Comparison& comparison, const ComparisonRow& row,
                    const std::string& metric) {
  if (row.setting->is_control()) return "control";
  if (&row == comparison.baseline()) return "baseline";
  const auto found = row.gains.find(metric);
  if (found == row.gains.end() || found->second.test.pairs == 0) return "";
  const Gain& gain = found->second;
  if (!gain.is_clear()) return "unclear";
  if (!has_best(metric)) return gain.test.difference > 0 ? "higher" : "lower";
  return gain.test.difference > 0 ? "better" : "worse";
}

std::string marks(const Comparison& comparison, const ComparisonRow& row,
                  const std::string& metric) {
  std::string text;
  for (const Mark& mark : marks_of(comparison, row, metric)) {
    text += (text.empty() ? "" : ", ") + mark.text;
  }
  return text;
}

std::vector<std::string> score_notes(const Comparison& comparison) {
  std::vector<std::string> notes;
  if (comparison.selects_on_test()) {
    notes.emplace_back(
        "select = \"test\": each run's epoch was chosen on the test set, so these scores are "
        "optimistic.");
  }
  if (!comparison.group.protocol.empty())
    notes.push_back("Split: " + comparison.group.protocol + ".");
  note_unfinished(comparison.group.all(), notes);
  note_out_of_date(comparison.group.all(), notes);
  note_builds(comparison, notes);
  note_method(comparison, notes);
  note_own_model_settings(comparison, notes);
  for (const ComparisonRow& row : comparison.rows) {
    for (const Mark& mark : marks_of(comparison, row, comparison.tested_metric)) {
      if (mark.legend != nullptr && std::ranges::count(notes, std::string(mark.legend)) == 0) {
        notes.emplace_back(mark.legend);
      }
    }
  }
  return notes;
}

std::string seconds_note(const Comparison& comparison) {
  if (comparison.has_cpu_seconds)
    return "Seconds are CPU time, with preparation as from an empty cache and without evaluation.";
  return "Release 0.1.0 made some of the runs, so seconds are wall time, which pauses, threads and "
         "the cache change. They leave out evaluation.";
}

std::vector<std::string> convergence_notes(const Comparison& comparison) {
  std::vector<std::string> notes{
      "Medians over seeds; each seed's baseline run sets its level. There is no median unless "
      "more than half of the seeds reach it. " +
      seconds_note(comparison)};
  if (!comparison.group.has_validation) {
    notes.emplace_back("There is no validation split, so this is measured on the test curves.");
  }
  if (comparison.baseline()->improving > 0) {
    notes.emplace_back("The baseline was still improving, so more epochs would raise the level.");
  }
  std::set<std::pair<std::string, std::string>> processors;
  for (const Provenance* provenance : provenances_of(comparison))
    processors.emplace(provenance->cpu, provenance->instruction_set);
  if (processors.size() > 1) {
    notes.emplace_back(
        "The runs differ in processor or instruction set: compare their steps, not seconds.");
  }
  return notes;
}

}  // namespace antipode::host::report

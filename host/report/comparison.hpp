#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/report/convergence.hpp"
#include "host/report/gain.hpp"
#include "host/report/selection.hpp"

namespace antipode::host::report {

struct ComparisonOptions {
  std::optional<std::string> baseline;  // in place of the experiment's
  std::optional<std::string> metric;    // whose gains are shown, in place of the first
  bool all_settings = false;
};

struct ComparisonRow {
  const Configuration* setting = nullptr;
  std::string axes;                   // the setting's value on each axis
  size_t rivals = 1;                  // the label's settings, this one among them
  bool picked = false;                // as the best of them on validation
  size_t left_out = 0;                // of that pick
  size_t improving = 0;               // runs that were still improving when they ended
  std::vector<Curve> curves;          // for each finished run
  std::map<std::string, Gain> gains;  // on test, by metric; none for the baseline or a control
  Convergence convergence;

  // Tells it from the label's other rows, where it has any.
  std::string name() const;
};

// One table of the report.
struct Comparison {
  size_t number = 0;  // from 1
  ComparisonGroup group;
  std::vector<std::string> metrics;  // the first picks epochs and settings
  std::string tested_metric;
  std::string baseline_label;
  bool has_cpu_seconds = true;
  std::vector<ComparisonRow> rows;
  std::optional<size_t> baseline_row;  // none if the baseline does not run with this model

  const ComparisonRow* baseline() const { return baseline_row ? &rows[*baseline_row] : nullptr; }
  // The split of the rows' curves.
  std::string watched_split() const { return group.has_validation ? "validation" : "test"; }
  bool selects_on_test() const;
  std::string seconds_name() const { return has_cpu_seconds ? "CPU seconds" : "wall seconds"; }
};

// Throws InputError, which lists the labels that the command's `option` would take.
void require_sampler(const ExperimentRecord& experiment, const std::string& label,
                     const char* option);

// The result points into `records`. Throws InputError for an unknown baseline or metric.
std::vector<Comparison> compare(const Records& records, const ComparisonOptions& options);

}  // namespace antipode::host::report

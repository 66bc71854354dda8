// Which settings may be compared with each other, and which of them stands for its label.
#pragma once

#include <string>
#include <vector>

#include "host/report/records.hpp"

namespace antipode::host::report {

using Configurations = std::vector<const Configuration*>;

// Configurations of one model that are measured in the same way on the same test set.
struct ComparisonGroup {
  std::string title;  // the labels, and whatever parts it from other groups with those labels
  bool has_validation;
  std::vector<Configurations> labels;  // each sampler's settings, then each control's
  std::string protocol = {};           // how the pairs were held out

  const Configuration& first() const { return *labels.front().front(); }
  Configurations all() const;
};

std::vector<ComparisonGroup> comparison_groups(const ExperimentRecord& experiment);

struct Pick {
  const Configuration* setting;
  size_t left_out;  // settings that did not compete, since fewer of their seeds finished
};

// The best mean validation score among the settings with the most finished seeds; the first on a
// tie, and so also where there is no validation score. It never looks at test scores.
Pick pick_on_validation(const Configurations& settings, const std::string& metric);

// The keys that do not have one value in all of the settings.
std::set<std::string> varying_keys(const Configurations& settings);

// What a score means depends on these, so no score can choose among their values.
bool is_measuring_key(const std::string& key);

// Whether the key belongs to the model or its training, and so not to any one sampler.
bool is_training_key(const std::string& key);

}  // namespace antipode::host::report

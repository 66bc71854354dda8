// What a reader must know before trusting a row or a table.
#pragma once

#include <string>
#include <vector>

#include "host/report/comparison.hpp"

namespace antipode::host::report {

// Recommending more popular items is neither good nor bad in itself.
inline bool has_best(const std::string& metric) { return !metric.starts_with("popularity@"); }

// baseline, control, better, worse or unclear; empty if there is nothing to compare.
std::string verdict(const Comparison& comparison, const ComparisonRow& row,
                    const std::string& metric);

// A few words for each caveat, joined by commas.
std::string marks(const Comparison& comparison, const ComparisonRow& row,
                  const std::string& metric);

// What the seconds of a cost are.
std::string seconds_note(const Comparison& comparison);

// Sentences that stand under the table of scores, and under that of convergence.
std::vector<std::string> score_notes(const Comparison& comparison);
std::vector<std::string> convergence_notes(const Comparison& comparison);

}  // namespace antipode::host::report

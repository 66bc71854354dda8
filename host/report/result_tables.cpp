#include "host/report/result_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/report/caveats.hpp"

namespace antipode::host::report {
namespace {

using Rows = std::vector<const ComparisonRow*>;

// A column with nothing in it is left out.
template <class TextOf>
void add_column(Table& table, std::string heading, bool numeric, const Rows& rows, TextOf text_of) {
  TableColumn column{std::move(heading), numeric, {}};
  for (const ComparisonRow* row : rows) column.cells.push_back({text_of(*row)});
  if (table.columns.empty() ||
      std::ranges::any_of(column.cells, [](const TableCell& cell) { return !cell.text.empty(); })) {
    table.columns.push_back(std::move(column));
  }
}

// Means that are printed alike are ranked alike. Controls take no part.
TableColumn score_column(const Rows& rows, const std::string& metric) {
  const int decimals = has_best(metric) ? 4 : 1;
  TableColumn column{metric, true, {}};
  std::map<double, std::vector<size_t>, std::greater<>> places;
  for (const ComparisonRow* row : rows) {
    const Summary score = summarise(scores_of(*row->setting, &RunRecord::test, metric));
    std::string text = score.n == 0 ? "-" : fmt::format("{:.{}f}", score.mean, decimals);
    if (score.n > 0 && has_best(metric) && !row->setting->is_control()) {
      places[std::stod(text)].push_back(column.cells.size());
    }
    if (score.sd) text += fmt::format(" ± {:.{}f}", *score.sd, decimals);
    if (score.n > 0 && score.n != row->setting->runs.size())
      text += fmt::format(" (n={})", score.n);
    column.cells.push_back({text});
  }
  if (places.size() < 2) return column;
  for (const size_t row : places.begin()->second) column.cells[row].rank = Rank::best;
  for (const size_t row : std::next(places.begin())->second) {
    column.cells[row].rank = Rank::runner_up;
  }
  return column;
}

std::string gain_text(const Gain& gain, double difference) {
  return gain.has_percent() ? fmt::format("{:+.1f}%", gain.percent(difference))
                            : fmt::format("{:+.4f}", difference);
}

// Rounded up, so that what is printed never claims more than the test does.
std::string p_text(double p) {
  return p < 0.001 ? "<0.001" : fmt::format("{:.3f}", std::ceil(p * 1000) / 1000);
}

void add_gain_columns(Table& table, const Rows& rows, const std::string& metric) {
  const auto add = [&](const char* heading, auto text_of) {
    add_column(table, heading, true, rows, [&](const ComparisonRow& row) -> std::string {
      return row.gains.contains(metric) ? text_of(row.gains.at(metric)) : "";
    });
  };
  add("Gain", [](const Gain& gain) {
    return gain.test.pairs > 0 ? gain_text(gain, gain.test.difference) : "";
  });
  add("95% interval", [](const Gain& gain) {
    const auto& interval = gain.test.interval;
    return interval ? fmt::format("[{}, {}]", gain_text(gain, interval->low),
                                  gain_text(gain, interval->high))
                    : "";
  });
  add("p", [](const Gain& gain) { return gain.holm_p ? p_text(*gain.holm_p) : ""; });
}

Table score_table(const Comparison& comparison) {
  Table table{comparison.group.title + ": test scores, mean ± sd over n " +
                  (comparison.group.first().split_overlap ? "runs on several splits" : "seeds"),
              {},
              score_notes(comparison)};
  if (comparison.selects_on_test()) table.title += " (epoch chosen on test)";
  Rows rows;
  for (const ComparisonRow& row : comparison.rows) rows.push_back(&row);
  const std::string& tested = comparison.tested_metric;
  add_column(table, "Sampler", false, rows,
             [](const ComparisonRow& row) { return row.setting->label(); });
  add_column(table, "Setting", false, rows, [](const ComparisonRow& row) {
    return row.picked ? fmt::format("{} (best of {})", row.axes, row.rivals) : row.axes;
  });
  add_column(table, "n", true, rows,
             [](const ComparisonRow& row) { return std::to_string(row.setting->runs.size()); });
  for (const std::string& metric : comparison.metrics) {
    table.columns.push_back(score_column(rows, metric));
  }
  add_gain_columns(table, rows, tested);
  add_column(table, "Verdict", false, rows,
             [&](const ComparisonRow& row) { return verdict(comparison, row, tested); });
  add_column(table, "Notes", false, rows,
             [&](const ComparisonRow& row) { return marks(comparison, row, tested); });
  for (TableColumn& column : table.columns) {
    column.is_remark = column.heading == "Setting" || column.heading == "Notes";
  }
  return table;
}

Table convergence_table(const Comparison& comparison, const Rows& rows) {
  Table table{fmt::format("{}: cost to reach {:.0f}% of {}'s best {} {}", comparison.group.title,
                          100 * level_share, comparison.baseline_label, comparison.watched_split(),
                          comparison.metrics.front()),
              {},
              convergence_notes(comparison)};
  add_column(table, "Sampler", false, rows, [](const ComparisonRow& row) { return row.name(); });
  add_column(table, "Reached", true, rows, [](const ComparisonRow& row) {
    return fmt::format("{} of {}", row.convergence.reached, row.convergence.pairs);
  });
  const auto add_cost = [&](const char* heading, auto Convergence::*member, int decimals) {
    add_column(table, heading, true, rows, [&](const ComparisonRow& row) {
      const auto& cost = row.convergence.*member;
      return cost ? fmt::format("{:.{}f}", cost->median, decimals) : "-";
    });
    add_column(table, fmt::format("{} saved", heading), true, rows, [&](const ComparisonRow& row) {
      const auto& cost = row.convergence.*member;
      if (!cost || !cost->saving || &row == comparison.baseline()) return std::string();
      return fmt::format("{:+.0f}%", 100 * *cost->saving);
    });
  };
  add_cost("Steps", &Convergence::steps, 0);
  add_cost("Seconds", &Convergence::seconds, 2);
  return table;
}

}  // namespace

std::vector<Table> tables_of(const Comparison& comparison) {
  std::vector<Table> tables{score_table(comparison)};
  Rows raced;
  for (const ComparisonRow& row : comparison.rows) {
    if (row.convergence.pairs > 0) raced.push_back(&row);
  }
  if (!raced.empty()) tables.push_back(convergence_table(comparison, raced));
  return tables;
}

}  // namespace antipode::host::report

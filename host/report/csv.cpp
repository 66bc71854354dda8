#include "host/report/csv.hpp"

#include <fmt/core.h>

#include "host/report/caveats.hpp"
#include "host/text/escape.hpp"

namespace antipode::host::report {
namespace {

// Each value is given with its heading, so the two cannot fall out of step.
struct CsvLine {
  std::string headings;
  std::string values;

  void text(std::string_view heading, const std::string& value) {
    add(heading, csv_escaped(value));
  }
  void number(std::string_view heading, std::optional<double> value) {
    add(heading, value ? fmt::format("{}", *value) : "");
  }
  void add(std::string_view heading, const std::string& field) {
    const char* comma = headings.empty() ? "" : ",";
    headings.append(comma).append(heading);
    values.append(comma).append(field);
  }
};

std::optional<double> only_if(bool holds, double value) {
  return holds ? std::optional(value) : std::nullopt;
}

void add_gain_fields(CsvLine& line, const Gain& gain) {
  const PairedTest& test = gain.test;
  const Interval interval = test.interval.value_or(Interval{});
  const auto add = [&](const char* suffix, bool exists, double difference) {
    line.number(fmt::format("difference{}", suffix), only_if(exists, difference));
    line.number(fmt::format("gain_percent{}", suffix),
                only_if(exists && gain.has_percent(), gain.percent(difference)));
  };
  line.number("pairs", only_if(test.pairs > 0, test.pairs));
  add("", test.pairs > 0, test.difference);
  add("_low", test.interval.has_value(), interval.low);
  add("_high", test.interval.has_value(), interval.high);
  line.number("p", test.p);
  line.number("p_holm", gain.holm_p);
}

void add_convergence_fields(CsvLine& line, const Convergence& convergence) {
  const auto add = [&](const char* name, const std::optional<CostToLevel>& cost) {
    line.number(fmt::format("{}_to_level", name),
                cost ? std::optional(cost->median) : std::nullopt);
    line.number(fmt::format("{}_saved", name), cost ? cost->saving : std::nullopt);
  };
  line.number("reached", only_if(convergence.pairs > 0, convergence.reached));
  add("steps", convergence.steps);
  add("seconds", convergence.seconds);
}

CsvLine csv_line(const std::string& experiment, const Comparison& comparison,
                 const ComparisonRow& row, const std::string& metric) {
  const Configuration& setting = *row.setting;
  const Summary score = summarise(scores_of(setting, &RunRecord::test, metric));
  CsvLine line;
  line.text("experiment", experiment);
  line.text("table", comparison.group.title);
  line.text("dataset", setting.dataset);
  line.text("model", setting.model);
  line.text("sampler", setting.sampler);
  line.text("setting", row.axes);
  line.number("best_of", only_if(row.picked, row.rivals));
  line.text("select", setting.param("eval.select"));
  line.text("metric", metric);
  line.number("n", score.n);
  line.number("mean", only_if(score.n > 0, score.mean));
  line.number("sd", score.sd);
  line.text("baseline", comparison.baseline_label);
  add_gain_fields(line, row.gains.contains(metric) ? row.gains.at(metric) : Gain{});
  line.text("verdict", verdict(comparison, row, metric));
  const bool is_watched = metric == comparison.metrics.front() && row.convergence.pairs > 0;
  line.text("level_split", is_watched ? comparison.watched_split() : "");
  add_convergence_fields(line, is_watched ? row.convergence : Convergence{});
  line.text("notes", marks(comparison, row, metric));
  line.text("protocol", comparison.group.protocol);
  return line;
}

}  // namespace

std::string comparisons_csv(const std::string& experiment,
                            const std::vector<Comparison>& comparisons) {
  std::string text;
  for (const Comparison& comparison : comparisons) {
    for (const ComparisonRow& row : comparison.rows) {
      for (const std::string& metric : comparison.metrics) {
        const CsvLine line = csv_line(experiment, comparison, row, metric);
        if (text.empty()) text = line.headings + '\n';
        text += line.values + '\n';
      }
    }
  }
  return text;
}

}  // namespace antipode::host::report

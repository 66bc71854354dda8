#include "host/report/comparison.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "host/report/report.hpp"
#include "tests/report/results_fixture.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::host::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr double failed = NAN;
constexpr double missing = -1;

class Comparing : public testing::Test {
 protected:
  // With each run of spaces and line ends within a note as one space.
  std::string text(const ComparisonOptions& options = {}) const {
    ReportRequest request;
    request.options = options;
    SQLite::Database database = open_for_reading(sandbox.path("results.db"));
    std::string report = make_report({database, find_variant(database, {}, {}), {}, {}}, request);
    for (size_t at = 0; (at = report.find("\n  ", at)) != std::string::npos;) report[at] = ' ';
    const auto are_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
    report.erase(std::unique(report.begin(), report.end(), are_spaces), report.end());
    return report;
  }

  test::Sandbox sandbox;
  test::MadeResults made{sandbox.path("results.db")};
};

// SciPy gives p = 0.0275 for A, and 0.00015 for B; Holm doubles the lesser.
TEST_F(Comparing, ShowsScoresGainsAndCorrectedTests) {
  made.experiment("e", "RNS")
      .add({"A", {.1811, .1794, .1832, .1807, .1789}})
      .add({"RNS", {.1772, .1781, .1769, .1790, .1766}})
      .add({"B", {.1701, .1722, .1688, .1719, .1712}});
  EXPECT_THAT(
      text(),
      AllOf(HasSubstr("\nA 5 0.1807 ± 0.0017 0.3613 ± 0.0034 +1.7% [+0.3%, +3.2%] 0.028 better\n"),
            HasSubstr("\nRNS 5 0.1776 ± 0.0010 0.3551 ± 0.0020 baseline\n"),
            HasSubstr("-3.8% [-4.5%, -3.0%] <0.001 worse\n"), HasSubstr("correction for 2 tests")));
}

TEST_F(Comparing, CorrectionCanTakeAVerdictBack) {
  made.experiment("e", "RNS")
      .add({"RNS", {.1772, .1781, .1769, .1790, .1766}})
      .add({"A", {.1811, .1794, .1832, .1807, .1789}})
      .add({"twin", {.1772, .1781, .1769, .1790, .1766}});
  EXPECT_THAT(text(), AllOf(HasSubstr("[+0.3%, +3.2%] 0.056 unclear\n"),
                            HasSubstr("[+0.0%, +0.0%] unclear equals baseline\n")));
}

TEST_F(Comparing, PairsBySeedAndMarksWhatDidNotFinish) {
  made.experiment("e", "RNS")
      .add({"RNS", {.1, .2, failed, .4}})
      .add({"A", {missing, .22, .9, .44}})
      .add({"B", {failed, failed, failed, failed}});
  // Only seeds 2 and 4 pair: differences of .02 and .04 over a mean of .3.
  EXPECT_THAT(text(),
              AllOf(HasSubstr("+10.0% [-32.4%, +52.4%] 0.205 unclear 1 missing, 2 paired\n"),
                    HasSubstr("baseline 1 failed\n"), HasSubstr("\nB 0 - - 4 failed\n"),
                    HasSubstr("12 planned, 5 failed, 1 missing")));
}

TEST_F(Comparing, OneSeedAndEqualDifferencesProveNothing) {
  made.experiment("e", "RNS").add({"RNS", {.2, .3}}).add({"A", {.3}}).add({"B", {.3, .4}});
  EXPECT_THAT(text(), AllOf(HasSubstr("\nA 1 0.3000 0.6000 +50.0% unclear one seed"),
                            HasSubstr("<0.001 unclear no variance\n")));
}

TEST_F(Comparing, PicksOnValidationAmongSettingsWithTheMostSeeds) {
  made.experiment("e", "RNS")
      .add({"RNS", {.10, .11}})
      .add({"A", {.90, .91}, {{"sampler.mix", "0.0"}}, {.30, .30}})
      .add({"A", {.20, .22}, {{"sampler.mix", "0.5"}}, {.31, .31}})
      .add({"A", {.95, failed}, {{"sampler.mix", "1.0"}}, {.99, .99}});
  EXPECT_THAT(text(), AllOf(HasSubstr("\nA mix=0.5 (best of 3) 2 0.2100"), HasSubstr("1 left out"),
                            HasSubstr("1 failed"), Not(HasSubstr("mix=0.0"))));
  EXPECT_THAT(text({{}, {}, true}),
              AllOf(HasSubstr("\nA mix=0.0 2 0.9050"), HasSubstr("\nA mix=0.5 (best of 3) 2"),
                    HasSubstr("\nA mix=1.0 1 0.9500")));
}

TEST_F(Comparing, WithoutValidationNothingIsPicked) {
  made.experiment("e", "RNS", false);
  for (const std::string layers : {"2", "3"}) {
    const double base = layers == "2" ? .1 : .2;
    made.add({"RNS", {base}, {{"model.layers", layers}}})
        .add({"A", {.3}, {{"model.layers", layers}, {"sampler.mix", "0.0"}}})
        .add({"A", {.4}, {{"model.layers", layers}, {"sampler.mix", "0.5"}}});
  }
  EXPECT_THAT(text(), AllOf(HasSubstr("toy, lightgcn, model.layers=2: test"),
                            HasSubstr("A mix=0.0 1 0.3000 0.6000 +200.0%"),
                            HasSubstr("A mix=0.0 1 0.3000 0.6000 +50.0%"),
                            HasSubstr("no setting is picked"), HasSubstr("best test ndcg@10"),
                            HasSubstr("measured on the test curves"), Not(HasSubstr("(best of"))));
}

TEST_F(Comparing, OtherTestSetsAndProtocolsGetTablesOfTheirOwn) {
  made.experiment("e", "RNS")
      .add({"RNS", {.1}, {{"split.test", "0.2"}}})
      .add({"RNS", {.2}, {{"split.test", "0.5"}}})
      .add({"RNS", {.3}, {{"split.test", "0.5"}, {"eval.select", R"("test")"}}});
  EXPECT_THAT(text(),
              AllOf(HasSubstr("eval.select=validation, split.test=0.2: test scores"),
                    HasSubstr("eval.select=validation, split.test=0.5: test scores"),
                    HasSubstr("n seeds (epoch chosen on test)"), Not(HasSubstr("best of"))));
}

TEST_F(Comparing, RunsOnAnEditedFileAreNotPairedWithOlderOnes) {
  made.experiment("e", "RNS")
      .add({.sampler = "RNS", .test = {.1}, .digest = "aaaaaaaaaaaa"})
      .add({.sampler = "A", .test = {.2}, .digest = "bbbbbbbbbbbb"});
  EXPECT_THAT(text(), AllOf(HasSubstr("data aaaaaaaa: test"), HasSubstr("data bbbbbbbb: test"),
                            HasSubstr("has no finished run"), Not(HasSubstr("+100"))));
}

TEST_F(Comparing, SaysWhenTheBaselineLacksARowsModelSettings) {
  made.experiment("e", "RNS")
      .add({"RNS", {.1, .2}, {{"model.layers", "1"}}})
      .add({"RNS", {.2, .3}, {{"model.layers", "2"}}})
      .add({"A", {.3, .5}, {{"model.layers", "1"}}})
      .add({"B", {.3, .5}, {{"model.layers", "4"}}});
  EXPECT_THAT(text(), HasSubstr("RNS did not run with the model settings of B:"));
}

TEST_F(Comparing, ControlsStandInEachModelsTableUntested) {
  made.experiment("e", "RNS")
      .add({.sampler = "none", .test = {.5}, .model = "item_knn"})
      .add({"RNS", {.1, .2}})
      .add({.sampler = "RNS", .test = {.3, .4}, .model = "mf"});
  EXPECT_THAT(text(),
              AllOf(HasSubstr("0.3000 ± 0.1414 baseline\nitem_knn 1 0.5000 1.0000 control\n"),
                    HasSubstr("0.7000 ± 0.1414 baseline\nitem_knn 1 0.5000 1.0000 control\n")));
}

TEST_F(Comparing, MarksRunsThatTheLimitOfEpochsCutShort) {
  made.experiment("e", "RNS")
      .add({"RNS", {.1, .2}})
      .add({"cut", {.2, .4}, {}, {}, {{.1, .2, .3, 1}, {.1, 1, .9, .9}}})
      .add({"stopped", {.2, .4}, {}, {}, {{.1, 1}}});
  const std::string report = text();
  EXPECT_THAT(report,
              AllOf(HasSubstr("unclear 1 still improving\nstopped"), HasSubstr("unclear\n\n")));
}

// The baseline arrives at its third point: 300 steps and 3 seconds.
TEST_F(Comparing, ConvergenceCountsRunsThatNeverArrive) {
  made.experiment("e", "RNS")
      .add({"RNS", {.2, .2, .4}})
      .add({"quick", {.4, .4, .3}, {}, {}, {{.5, 1}, {.25, .5, 1}}})
      .add({"lucky", {.4, .1, .1}})
      .add({.sampler = "cached", .test = {.4, .4, .8}, .prepare_seconds = 5, .threads = 2});
  EXPECT_THAT(
      text(),
      AllOf(HasSubstr("\nRNS 3 of 3 300 3.00\n"), HasSubstr("\nquick 2 of 3 200 +33% 2.00 +33%\n"),
            HasSubstr("\nlucky 1 of 3 - -\n"), HasSubstr("\ncached 3 of 3 100 +67% 6.00 -100%\n"),
            HasSubstr("Seconds are CPU time"), Not(HasSubstr("compare their steps"))));
}

TEST_F(Comparing, AnotherBaselineOrMetricChangesNoPick) {
  made.experiment("e", "RNS").add({"RNS", {.1, .2}}).add({"A", {.2, .4}});
  EXPECT_THAT(text({"A", "recall@10"}),
              AllOf(HasSubstr("0.3000 ± 0.1414 -50.0%"), HasSubstr("Gain: in recall@10 over A")));
}

TEST_F(Comparing, ABaselineOfZeroGivesAbsoluteGains) {
  made.experiment("e", "RNS").add({"RNS", {0, 0}}).add({"A", {.1, .3}});
  EXPECT_THAT(text(), AllOf(HasSubstr(" +0.2000 ["), Not(HasSubstr("inf")), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace antipode::host::report

#include "host/report/statistics.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

namespace antipode::host::report {
namespace {

PairedTest test_of(const std::vector<double>& first, const std::vector<double>& second) {
  std::vector<double> differences(first.size());
  std::ranges::transform(first, second, differences.begin(), std::minus<>());
  return paired_test(differences);
}

// t = 0.02 / sqrt((1/3 + 1/4) * 0.0001), and with two degrees of freedom p = 1 - t / sqrt(2 + t *
// t).
TEST(Statistics, SplitsThatOverlapWidenTheTest) {
  EXPECT_NEAR(paired_test(std::array{.01, .02, .03}, 0.25).p.value_or(-1), 0.120117, 1e-6);
}

// From SciPy 1.17: ttest_rel(first, second), with its pvalue and confidence_interval().
TEST(Statistics, PairedTestMatchesScipy) {
  struct Case {
    std::vector<double> first, second;
    double p, low, high;
  };
  const std::vector<Case> cases{
      {{.1811, .1794, .1832, .1807, .1789},
       {.1772, .1781, .1769, .1790, .1766},
       0.027518330782858817,
       0.0005614119584029026,
       0.005638588041597103},
      {{.12, .10, .11, .09},
       {.13, .14, .10, .15},
       0.20616471910405856,
       -0.07447313834247192,
       0.024473138342471907},
      {{.31, .34}, {.30, .29}, 0.3743340836219977, -0.2241240947234941, 0.28412409472349415},
      {{.5, .75, 1}, {.25, .5, .75}, 0, 0.25, 0.25}};
  for (const Case& each : cases) {
    const PairedTest test = test_of(each.first, each.second);
    EXPECT_NEAR(test.p.value_or(-1), each.p, 1e-12);
    EXPECT_NEAR(test.interval.value_or(Interval{}).low, each.low, 1e-12);
    EXPECT_NEAR(test.interval.value_or(Interval{}).high, each.high, 1e-12);
  }
}

// SciPy gives NaN for each of these p.
TEST(Statistics, ThereIsNoPForEqualScoresOrOnePair) {
  const PairedTest equal = test_of({.1, .2, .3}, {.1, .2, .3});
  EXPECT_FALSE(equal.p);
  EXPECT_THAT(equal.interval, testing::Optional(testing::FieldsAre(0, 0)));
  const PairedTest single = test_of({.75}, {.5});
  EXPECT_EQ(single.difference, .25);
  EXPECT_FALSE(single.p || single.interval);
}

TEST(Statistics, DeviationIsThatOfASample) {
  EXPECT_NEAR(summarise(std::vector{.1811, .1794, .1832, .1807, .1789}).sd.value_or(0),
              0.0016831518053936785, 1e-15);
  EXPECT_EQ(summarise(std::vector{.1, .1, .1}).sd, 0);
  EXPECT_FALSE(summarise(std::vector{.1}).sd);
}

// By hand: the sorted p times 5, 4, 3, 2 and 1, never falling and never past 1.
TEST(Statistics, HolmStepsDown) {
  EXPECT_THAT(holm(std::vector{.04, .01, .6, .011, .7}),
              testing::Pointwise(testing::DoubleEq(), {.12, .05, 1., .05, 1.}));
}

TEST(Statistics, IntervalLeavesOutZeroExactlyWhenPIsSmall) {
  std::mt19937 random(7);
  for (size_t round = 0; round < 300; ++round) {
    std::vector<double> differences(2 + round % 9);
    for (double& value : differences) value = static_cast<double>(random() % 100000) / 1e5 - 0.25;
    const PairedTest test = paired_test(differences);
    const Interval interval = test.interval.value_or(Interval{});
    EXPECT_EQ(test.p<0.05, interval.low> 0 || interval.high < 0);
  }
}

}  // namespace
}  // namespace antipode::host::report

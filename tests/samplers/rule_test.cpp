#include <gmock/gmock.h>

#include <fstream>

#include "antipode/network_sampler.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/samplers/draws.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {
namespace {

// An outside author's measure: the same listed values for every user.
class ListedMeasure : public Measure {
 public:
  static About about() {
    return {"listed",
            "For tests",
            {Parameter::real("values", 0, "By item").list(),
             Parameter::integer("greatest", 0, "If whole")}};
  }
  explicit ListedMeasure(const Setup& setup) : greatest_(setup.integer<uint32_t>("greatest")) {
    for (const antipode_value& value : setup.list("values", ANTIPODE_REAL))
      row_.push_back(value.real);
  }
  uint32_t greatest_whole_value() const override { return greatest_; }
  void compute(UserRange users, const RowSink& sink) const override {
    ++computed;
    for (User user = users.begin; user < users.end; ++user) sink(user, row_);
  }

  static inline int computed = 0;

 private:
  uint32_t greatest_;
  std::vector<float> row_;
};

host::Configured listed(const std::vector<double>& values, Settings settings) {
  std::vector<host::Value> list(values.size());
  std::ranges::transform(values, list.begin(), [](double value) { return host::Value{value}; });
  settings["values"] = {list};
  return own_sampler<NetworkSampler<ListedMeasure>>(std::move(settings));
}

// User 0 has item 2, and user 1 all the others.
host::Dataset catalogue_of(size_t items) {
  std::string train = "0 2\n1";
  for (size_t item = 0; item < items; ++item) train += item == 2 ? "" : " " + std::to_string(item);
  return adjacency_dataset(train + "\n");
}

void expect_rule(const std::vector<double>& values, Settings settings,
                 const std::vector<double>& weights) {
  for (const int64_t greatest : {0, 100, 1000}) {
    settings["greatest"] = integer(greatest);
    EXPECT_TRUE(draws_like(listed(values, settings), catalogue_of(values.size()), 0, weights))
        << greatest;
  }
}

// The 99 is the training item's. The candidates' values in order: 1 2 3 3 4 5 7 7 9.
const std::vector<double> measures{3, 1, 99, 7, 4, 9, 2, 3, 7, 5};
const std::vector<double> evenly{1, 1, 0, 1, 1, 1, 1, 1, 1, 1};

}  // namespace

TEST(Rules, Proportional) { expect_rule(measures, {}, {3, 1, 0, 7, 4, 9, 2, 3, 7, 5}); }

TEST(Rules, Inverse) {
  expect_rule(measures, {{"rule", text("inverse")}},
              {1 / 4., 1 / 2., 0, 1 / 8., 1 / 5., 1 / 10., 1 / 3., 1 / 4., 1 / 8., 1 / 6.});
}

TEST(Rules, Scaled) {
  expect_rule(measures, {{"rule", text("scaled")}}, {2, 1, 0, 4, 2.5, 5, 1.5, 2, 4, 3});
}

TEST(Rules, HighestAndLowestTakeInTies) {
  expect_rule(measures, {{"rule", text("highest")}, {"window", integer(2)}},
              {0, 0, 0, 1, 0, 1, 0, 0, 1, 0});
  expect_rule(measures, {{"rule", text("lowest")}, {"window", integer(3)}},
              {1, 1, 0, 0, 0, 0, 1, 1, 0, 0});
  expect_rule(measures, {{"rule", text("highest")}}, evenly);
}

TEST(Rules, QuantileCentresAndClampsItsWindow) {
  const auto at = [](double quantile, int64_t window) {
    return Settings{
        {"rule", text("quantile")}, {"quantile", {quantile}}, {"window", integer(window)}};
  };
  expect_rule(measures, at(0.5, 1), {0, 0, 0, 0, 1, 0, 0, 0, 0, 0});   // rank 4
  expect_rule(measures, at(0.5, 3), {1, 0, 0, 0, 1, 0, 0, 1, 0, 1});   // ranks 3 to 5, and a tie
  expect_rule(measures, at(0.25, 2), {1, 0, 0, 0, 0, 0, 1, 1, 0, 0});  // ranks 1 and 2, and a tie
  expect_rule(measures, at(0, 2), {0, 1, 0, 0, 0, 0, 1, 0, 0, 0});
  expect_rule(measures, at(1, 4), {0, 0, 0, 1, 0, 1, 0, 0, 1, 1});
}

TEST(Rules, UniformMixIsAChanceForEachNegative) {
  std::vector<double> weights = evenly;  // three quarters, over nine candidates
  weights[5] += 3;
  expect_rule(measures,
              {{"rule", text("highest")}, {"window", integer(1)}, {"uniform_mix", {0.75}}},
              weights);
}

TEST(Rules, EqualOrZeroMeasuresDrawUniformly) {
  for (const char* rule : Rule::names) {
    for (const double value : {0.0, 4.0}) {
      SCOPED_TRACE(rule);
      expect_rule(std::vector(10, value), {{"rule", text(rule)}, {"window", integer(2)}}, evenly);
    }
    EXPECT_TRUE(draws_like(listed(measures, {{"rule", text(rule)}}), catalogue_of(10), 1,
                           {0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
  }
}

TEST(Rules, SpanManyGroupsOfItems) {
  std::vector<double> values(101);
  for (size_t item = 0; item < values.size(); ++item) values[item] = item / 20 == 2 ? 0 : item % 7;
  std::vector<double> weights = values;
  weights[2] = 0;
  expect_rule(values, {}, weights);
}

TEST(Rules, RefuseAMeasureThatIsNoChance) {
  for (const double wrong : {-1.0, double{NAN}, double{INFINITY}}) {
    EXPECT_THROW(draws_like(listed({1, wrong, 1}, {}), catalogue_of(3), 0, {1, 1, 0}),
                 host::PluginError);
  }
}

TEST(Rules, IgnoreTheMeasuresOfTrainingItems) {
  EXPECT_TRUE(draws_like(listed({1, 3, -double{INFINITY}, 2}, {}),
                         adjacency_dataset("0 2\n1 0 1 2 3\n"), 0, {1, 3, 0, 2}));
}

class MeasureCache : public testing::Test {
 protected:
  MeasureCache() { runtime.limits.cache_folder = sandbox.path("cache"); }

  std::vector<Item> draw(const host::Configured& configured, uint64_t seed = 1) {
    ListedMeasure::computed = 0;
    host::CheckedSampler sampler(configured, dataset, seed, runtime, nullptr);
    std::vector<Item> all;
    for (int batch = 0; batch < 20; ++batch) {
      for (const Item item : draw_for(sampler, dataset, {0, 0, 1}, 4)) all.push_back(item);
    }
    return all;
  }

  std::vector<std::filesystem::path> entries() const {
    std::vector<std::filesystem::path> found;
    for (const auto& file : std::filesystem::directory_iterator(sandbox.path("cache"))) {
      if (file.path().extension() != ".lock") found.push_back(file.path());
    }
    return found;
  }

  Sandbox sandbox;
  host::Runtime runtime{1};
  host::Dataset dataset = catalogue_of(10);
};

TEST_F(MeasureCache, IsSharedBySeedsAndRulesButNotSettingsOrGraphs) {
  draw(listed(measures, {}));
  EXPECT_EQ(ListedMeasure::computed, 1);
  draw(listed(measures, {{"rule", text("scaled")}, {"uniform_mix", {0.5}}}), 2);
  EXPECT_EQ(ListedMeasure::computed, 0);
  draw(listed(evenly, {}));
  EXPECT_EQ(ListedMeasure::computed, 1);
  dataset = adjacency_dataset("0 2 3\n1 0 1 4 5 6 7 8 9\n");
  draw(listed(measures, {}));
  EXPECT_EQ(ListedMeasure::computed, 1);
}

TEST_F(MeasureCache, RebuildsADamagedOrCutOffFile) {
  const std::vector<Item> expected = draw(listed(measures, {}));
  const std::filesystem::path entry = entries().at(0);
  std::fstream(entry, std::ios::in | std::ios::out | std::ios::binary).seekp(3).put('\x45');
  EXPECT_EQ(draw(listed(measures, {})), expected);
  EXPECT_EQ(ListedMeasure::computed, 1);
  std::filesystem::resize_file(entry, 50);
  EXPECT_EQ(draw(listed(measures, {})), expected);
  EXPECT_EQ(ListedMeasure::computed, 1);
}

TEST_F(MeasureCache, DropsTheLeastRecentlyUsedAtItsLimit) {
  runtime.limits.cache_bytes = 250;  // an entry takes 120
  draw(listed(evenly, {}));
  const std::filesystem::path oldest = entries().at(0);
  std::filesystem::last_write_time(
      oldest, std::filesystem::last_write_time(oldest) - std::chrono::hours(1));
  draw(listed(measures, {}));
  sandbox.write("cache/abandoned.filling", "left by a killed process");
  draw(listed(std::vector(10, 2.0), {}));
  EXPECT_EQ(entries().size(), 2);
  EXPECT_FALSE(std::filesystem::exists(oldest));
}

TEST_F(MeasureCache, NoLimitChangesADraw) {
  const std::vector<Item> expected = draw(listed(measures, {}));
  runtime.limits.cache_bytes = runtime.limits.sampler_bytes = 0;
  EXPECT_EQ(draw(listed(measures, {})), expected);
  EXPECT_GT(ListedMeasure::computed, 1);
  runtime.limits = host::Limits::from_environment();
  runtime.limits.cache_folder = sandbox.write("not a folder", "");
  EXPECT_EQ(draw(listed(measures, {})), expected);
}

TEST_F(MeasureCache, ProbabilitiesComeFromTheCacheOrFromMemoryOrAreRefused) {
  const host::Configured scaled = listed(measures, {{"rule", text("scaled")}});
  const auto chances = [&] {
    return stated_chances(host::CheckedSampler(scaled, dataset, 1, runtime, nullptr),
                          dataset.graph(), 0);
  };
  runtime.limits.sampler_bytes = 0;
  const std::vector<double> cached = chances();
  runtime.limits.cache_bytes = 0;
  EXPECT_THAT(chances,
              testing::ThrowsMessage<host::PluginError>(testing::HasSubstr("ANTIPODE_CACHE_GB")));
  runtime.limits.sampler_bytes = 160;  // twice the measure
  EXPECT_EQ(chances(), cached);
}

TEST_F(MeasureCache, AskingForProbabilitiesChangesNoDrawAndNoState) {
  runtime.limits.cache_bytes = 0;
  const host::Configured plain = listed(measures, {});
  const auto run = [&](bool asks) {
    host::CheckedSampler sampler(plain, dataset, 1, runtime, nullptr);
    draw_for(sampler, dataset, {0, 1}, 5);
    if (asks) stated_chances(sampler, dataset.graph(), 0);
    std::pair<std::vector<Item>, std::string> found{draw_for(sampler, dataset, {0, 1, 0}, 50), ""};
    sampler.save(found.second);
    return found;
  };
  EXPECT_EQ(run(true), run(false));
}

TEST_F(MeasureCache, CancellingLeavesNoFile) {
  runtime.progress = [](std::string_view, uint64_t, uint64_t) { return false; };
  EXPECT_THROW(draw(listed(measures, {})), host::Cancelled);
  EXPECT_TRUE(entries().empty());
}

}  // namespace antipode::test

#include <gmock/gmock.h>

#include <set>

#include "host/plugins/instance.hpp"
#include "host/train/trained_model.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/run_to_end.hpp"
#include "tests/train/scripted_model.hpp"

namespace antipode::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Pairs = std::vector<std::pair<User, Item>>;

// Each epoch's examples, where an epoch is one batch.
std::vector<Pairs> epochs_of(host::PositivesScheme scheme, uint32_t epochs) {
  host::RunSpec spec = scripted_run();
  spec.train = {.epochs = epochs, .positives = scheme, .max_positives = 3};
  spec.eval.every = epochs;
  finish(spec, adjacency_dataset("u 1 2 3 4 5 6 7 8 9\nv 10\n"));
  return ScriptedModel::script().batches;
}

std::vector<double> mean_counts_by_item(const std::vector<Pairs>& epochs) {
  std::vector<double> counts(10);
  for (const Pairs& epoch : epochs) {
    for (const auto& pair : epoch) counts[pair.second] += 1.0 / epochs.size();
  }
  return counts;
}

// Returns the item that its setting names, and leaves the buffer alone for -1.
class FixedSampler {
 public:
  static About about() {
    return {"fixed", "For tests", {Parameter::integer("item", 0, "The item")}};
  }
  explicit FixedSampler(const Setup& setup) : item_(setup.integer("item")) {}
  void draw(const Batch& batch, const Negatives& negatives) const {
    if (item_ >= 0) std::fill_n(negatives.items, batch.size() * batch.negatives, item_);
  }

 private:
  int64_t item_;
};

host::RunSpec small_lightgcn(const host::Configured& sampler) {
  return {configured("lightgcn", {{"dim", integer(20)}, {"learning_rate", {0.02}}}),
          sampler,
          {.epochs = 6, .batch_size = 600, .negatives = 2},
          {.every = 2}};
}

struct Trace {
  std::string weights;
  std::vector<std::map<std::string, double>> curve;
  std::map<std::string, double> results;
  bool operator==(const Trace&) const = default;
};

Trace trace(const host::RunSpec& spec, const host::Dataset& dataset, uint32_t threads = 1,
            int interval = 0) {
  host::Runtime runtime(threads);
  runtime.limits.cache_bytes = 0;
  const auto run = run_to_end(spec, dataset, runtime, interval);
  Trace found{run->chosen_weights(), {}, by_name(run->outcome().results)};
  for (const host::CurvePoint& point : run->outcome().curve)
    found.curve.push_back(by_name(point.scores));
  return found;
}

// Each user dislikes its first candidate.
host::Dataset dataset_for_all_samplers() {
  host::Dataset dataset = synthetic_dataset(200, 300, 4000);
  for (User user = 0; user < dataset.train.size(); ++user) {
    dataset.dislikes.values.push_back(dataset.graph().candidate(user, 0));
    dataset.dislikes.offsets.push_back(user + 1);
  }
  return dataset;
}

// Each shipped sampler, with a proposal that has state where it takes one.
std::vector<host::Configured> all_samplers() {
  std::vector<host::Configured> samplers;
  for (const host::Plugin& plugin : shipped_plugins().plugins()) {
    if (plugin.kind() != host::Kind::sampler) continue;
    host::Configured& sampler = samplers.emplace_back(host::Configured{&plugin, {}});
    for (const antipode_parameter* parameter : plugin.parameters()) {
      if (parameter->type == ANTIPODE_SAMPLER)
        sampler.settings[parameter->name] = proposal(configured("path_length"));
      if (parameter->type == ANTIPODE_FILE) sampler.plugin = nullptr;
    }
  }
  std::erase_if(samplers,
                [](const host::Configured& sampler) { return sampler.plugin == nullptr; });
  return samplers;
}

}  // namespace

TEST(Positives, ByUserGivesEachUserTheSameShare) {
  std::vector<double> expected(9, 5.0 / 9);
  expected.push_back(5);
  EXPECT_THAT(mean_counts_by_item(epochs_of(host::PositivesScheme::by_user, 4000)),
              testing::Pointwise(testing::DoubleNear(0.08), expected));
}

TEST(Positives, ByPairShufflesEachPairOnce) {
  const std::vector<Pairs> epochs = epochs_of(host::PositivesScheme::by_pair, 4);
  EXPECT_THAT(mean_counts_by_item(epochs), testing::Each(1));
  EXPECT_NE(epochs[0], epochs[1]);
}

TEST(Positives, CappedRedrawsAFewOfEachUser) {
  const std::vector<Pairs> epochs = epochs_of(host::PositivesScheme::capped, 4000);
  for (const Pairs& epoch : epochs) ASSERT_EQ(std::set(epoch.begin(), epoch.end()).size(), 4);
  std::vector<double> expected(9, 1.0 / 3);
  expected.push_back(1);
  EXPECT_THAT(mean_counts_by_item(epochs), testing::Pointwise(testing::DoubleNear(0.03), expected));
}

TEST(Positives, AUserWithEveryItemIsSkippedAndCounted) {
  host::RunSpec spec = scripted_run();
  spec.train = {.epochs = 2, .batch_size = 1, .positives = host::PositivesScheme::by_pair};
  EXPECT_EQ(finish(spec, adjacency_dataset("u a b c\nv a\n")).skipped_examples, 6);
  EXPECT_THAT(ScriptedModel::script().batches, testing::ElementsAre(Pairs{{1, 0}}, Pairs{{1, 0}}));
}

TEST(Positives, AreTheSameForEverySamplerAndKeepTheShortBatch) {
  const host::Dataset dataset = adjacency_dataset("u a b c\nv d e\n");
  const auto batches_with = [&](const char* sampler) {
    host::RunSpec spec = scripted_run();
    spec.train = {.epochs = 2, .batch_size = 3};
    spec.sampler = configured(sampler);
    EXPECT_EQ(finish(spec, dataset).steps, 4);
    return ScriptedModel::script().batches;
  };
  EXPECT_EQ(batches_with("uniform"), batches_with("popularity"));
  EXPECT_EQ(batches_with("uniform")[1].size(), 2);
}

TEST(Training, ABadNegativeFailsTheRunAndNamesThePlugin) {
  host::RunSpec spec = scripted_run();
  spec.train.positives = host::PositivesScheme::by_pair;
  for (const auto& [item, fault] :
       {std::pair{0, "training positive"}, {2, "out of range"}, {-1, "unwritten"}}) {
    spec.sampler = own_sampler<FixedSampler>({{"item", integer(item)}});
    EXPECT_THAT([&] { finish(spec, adjacency_dataset("u a\nv b\n")); },
                ThrowsMessage<host::PluginError>(AllOf(HasSubstr("'fixed'"), HasSubstr(fault))));
  }
}

TEST(Training, DiagnosticsDescribeTheNegatives) {
  // Only u is trained. Its negatives are b (score -1, 1 user) and c (score -2, 1 user), and b is a
  // validation item. The positive a has score 0.
  host::RunSpec spec = scripted_run();
  spec.train = {.epochs = 1, .positives = host::PositivesScheme::by_pair};
  std::string train = "v a b c\n";
  std::string validation;
  for (int user = 0; user < 5000; ++user) {
    train += "u" + std::to_string(user) + " a\n";
    validation += "u" + std::to_string(user) + " b\n";
  }
  const auto found =
      by_name(finish(spec, adjacency_dataset(train, "u0 c\n", validation)).curve.at(0).scores);
  EXPECT_NEAR(found.at("train false_negative_rate"), 0.5, 0.03);
  EXPECT_NEAR(found.at("train hardness"), (0.26894 + 0.11920) / 2, 0.005);
  EXPECT_EQ(found.at("train negative_popularity"), 1);
  EXPECT_DOUBLE_EQ(found.at("train negative_coverage"), 2.0 / 3);
  EXPECT_EQ(found.at("train loss"), 1);
}

TEST(Training, EverySamplerLearnsAndRepeatsOnAnyThreadsAndAfterAResume) {
  const host::Dataset dataset = dataset_for_all_samplers();
  for (const host::Configured& sampler : all_samplers()) {
    SCOPED_TRACE(sampler.plugin->name());
    const host::RunSpec spec = small_lightgcn(sampler);
    const Trace alone = trace(spec, dataset);
    EXPECT_GT(alone.results.at("test recall@10"), 2 * 10.0 / 300);
    EXPECT_TRUE(trace(spec, dataset, 2) == alone);
    EXPECT_TRUE(trace(spec, dataset, 3, 7) == alone);
  }
}

TEST(Training, EvaluationAndDiagnosticsLeaveTheWeightsAlone) {
  const host::Dataset dataset = dataset_for_all_samplers();
  for (const host::Configured& sampler : all_samplers()) {
    host::RunSpec spec = small_lightgcn(sampler);
    spec.train.epochs = 3;
    spec.eval = {.every = 1, .select = host::Select::last};
    const Trace watched = trace(spec, dataset);
    spec.eval.every = 100;
    EXPECT_TRUE(trace(spec, dataset).weights == watched.weights) << sampler.plugin->name();
  }
}

TEST(Training, TheTestFileChangesNoWeight) {
  const auto with_test = [](const std::string& test) {
    return trace(small_lightgcn(configured("popularity")),
                 adjacency_dataset("u 2 4\nv 4 6 8\nw 8 10\nx 12\n", test, "u 6\nw 4\n"));
  };
  const Trace first = with_test("u 8\n");
  const Trace second = with_test("a 1 2\nu 3 2 6 12\nv 0\n");
  EXPECT_TRUE(first.weights == second.weights);
  EXPECT_NE(first.results, second.results);
}

TEST(Training, TheChosenWeightsGiveTheReportedScores) {
  const host::Dataset dataset = synthetic_dataset(200, 300, 4000);
  const host::RunSpec spec = small_lightgcn(configured("uniform"));
  const Trace run = trace(spec, dataset);
  const host::Runtime runtime(2);
  EXPECT_EQ(by_name(host::TrainedModel(spec, dataset, runtime, run.weights).scores()), run.results);
}

}  // namespace antipode::test

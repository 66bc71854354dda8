// The samplers with example weights, a memory or weights of their own, in whole runs.
#include "host/train/run.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/run_to_end.hpp"
#include "tests/samplers/examples.hpp"

namespace antipode::test {
namespace {

std::pair<std::string, double> weights_and_recall(const host::RunSpec& spec,
                                                  const host::Dataset& dataset, uint32_t threads,
                                                  int interval = 0) {
  const UncachedRuntime runtime(threads);
  const auto run = run_to_end(spec, dataset, runtime, interval);
  return {run->chosen_weights(),
          std::ranges::find(run->outcome().results, "test", &host::Score::split)->value};
}

}  // namespace

TEST(WiderContract, EachSamplerLearnsAndRepeatsOnEachEncoder) {
  const host::Dataset dataset = synthetic_dataset(200, 300, 4000);
  for (const char* model : {"lightgcn", "ego_gcn", "xsimgcl", "simgcl"}) {
    for (const std::string sampler : {"warp", "srns", "dens"}) {
      SCOPED_TRACE(sampler + " on " + model);
      const host::RunSpec spec{
          configured(model, {{"dim", integer(20)},
                             {"learning_rate", {0.02}},
                             {"loss", loss(sampler == "warp" ? "hinge" : "bpr")}}),
          with_uniform_proposal(sampler, {}),
          {.epochs = 8, .batch_size = 600, .negatives = 2},
          {.metrics = {{host::MetricKind::recall, 10}}, .select = host::Select::last}};
      const auto alone = weights_and_recall(spec, dataset, 1);
      EXPECT_GT(alone.second, 2 * 10.0 / 300);
      EXPECT_TRUE(weights_and_recall(spec, dataset, 3, 7) == alone);
    }
  }
}

}  // namespace antipode::test

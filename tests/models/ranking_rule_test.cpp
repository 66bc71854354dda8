#include <gmock/gmock.h>

#include "host/train/run.hpp"
#include "host/train/trained_model.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

TEST(RankingRule, AutoTakesCosinesUnlessTheNegativesFollowPopularityAndTheWeightsKeepIt) {
  const host::Dataset dataset = synthetic_dataset(203, 311, 3000);
  const host::Runtime runtime(1);
  const auto is_cosine = [&](const char* loss_name, const host::Configured& sampler) {
    host::RunSpec spec{
        configured("lightgcn",
                   {{"dim", integer(4)}, {"loss", loss(loss_name)}, {"ranking", text("auto")}}),
        sampler,
        {.epochs = 1, .negatives = 4},
        {}};
    host::Run run(spec, dataset, runtime);
    while (!run.finished()) run.advance();
    const std::vector<float> rows =
        host::TrainedModel(spec, dataset, runtime, run.chosen_weights()).embeddings();
    return std::abs(map_rows(rows.data(), 1, 4).norm() - 1) < 1e-5;
  };
  EXPECT_TRUE(is_cosine("softmax", configured("uniform")));
  EXPECT_FALSE(is_cosine("softmax", configured("popularity")));
  EXPECT_FALSE(is_cosine("softmax", configured("in_batch")));
  EXPECT_TRUE(is_cosine("softmax", configured("in_batch", {{"log_q", {1.0}}})));
  EXPECT_FALSE(is_cosine("bpr", configured("uniform")));
}

TEST(LeastNegatives, ALayoutThatIsTooNarrowFailsTheFirstStep) {
  const host::Dataset dataset = synthetic_dataset(23, 31, 170);
  const host::Runtime runtime(1);
  const host::RunSpec spec{configured("lightgcn", {{"loss", loss("softmax")}}),
                           configured("in_batch", {{"width", integer(1)}}),
                           {},
                           {}};
  EXPECT_THAT([&] { host::Run(spec, dataset, runtime).advance(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("degenerate")));
}

}  // namespace antipode::test

#include <gmock/gmock.h>

#include "host/train/checked_sampler.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

TEST(InBatch, TakesItsWidthAndUndoesPopularityWithAMeanWeightOfOne) {
  // The items have 3, 1 and 2 of the six pairs.
  const host::Dataset dataset = adjacency_dataset("a 0 1\nb 0 2\nc 0\nd 2\n");
  const GcnProbe model(configured("lightgcn"), dataset);
  const std::vector<User> users{0, 3, 2, 1};
  const std::vector<Item> positives{1, 2, 0, 0};
  const auto weights = [&](double log_q) {
    host::CheckedSampler sampler(
        configured("in_batch", {{"width", integer(3)}, {"log_q", {log_q}}}), dataset, 1,
        model.runtime(), &model.instance());
    const Negatives& drawn = sampler.draw({users, positives});
    EXPECT_THAT(std::vector(drawn.items, drawn.items + drawn.layout.width),
                testing::ElementsAre(1, 2, 0));
    std::vector<float> found;
    for (size_t n = 0; drawn.offsets != nullptr && n < 3; ++n)
      found.push_back(std::exp(drawn.offsets[n]));
    return found;
  };
  const auto about = [](const std::vector<float>& values) {
    return testing::Pointwise(testing::FloatNear(1e-4), values);
  };
  EXPECT_THAT(weights(0), testing::IsEmpty());
  // A third over q, which is 1/6, 2/6 and 3/6.
  EXPECT_THAT(weights(1), about({2, 1, 2 / 3.0F}));
  // 6 / (√3 + 1 + √2), over the root of the degree.
  EXPECT_THAT(weights(0.5), about({1.44709F, 1.02325F, 0.83548F}));
}

}  // namespace antipode::test

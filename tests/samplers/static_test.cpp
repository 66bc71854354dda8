#include "host/data/load.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/samplers/draws.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {
namespace {

const std::array static_samplers{"uniform", "popularity", "path_length", "diffusion",
                                 "path_density"};

}  // namespace

TEST(StaticSamplers, FindTheOneFreeItemOfTenThousand) {
  std::string train = "v 5000\nu";
  for (int item = 0; item < 10000; ++item) train += item == 5000 ? "" : " " + std::to_string(item);
  const host::Dataset dataset = adjacency_dataset(train + "\n");
  std::vector<double> weights(10000);
  weights[5000] = 1;
  for (const char* name : static_samplers)
    EXPECT_TRUE(draws_like(configured(name), dataset, 0, weights)) << name;
}

TEST(StaticSamplers, RanksBecomeTheItemsThatAUserLacks) {
  const host::Dataset dataset = synthetic_dataset(40, 400, 3000);
  const Graph graph = dataset.graph();
  for (User user = 0; user < graph.users(); ++user) {
    std::vector<Item> lacking(graph.items());
    std::iota(lacking.begin(), lacking.end(), 0);
    std::vector<uint32_t> ranks = lacking;
    std::erase_if(lacking,
                  [&](Item item) { return std::ranges::count(graph.items_of(user), item) > 0; });
    ranks.resize(lacking.size());
    graph.to_candidates(user, ranks);
    EXPECT_EQ(ranks, lacking) << user;
  }
}

TEST(StaticSamplers, ALowRatingLeavesTheItemACandidate) {
  const Sandbox sandbox;
  host::DatasetSpec spec;
  spec.reader = configured("table");
  spec.path = sandbox.write("ratings.csv", "user,item,rating\nu,a,5\nu,b,1\nv,b,5\nv,a,1\n");
  spec.min_rating = 4;
  const host::Dataset dataset = host::load_dataset(spec, {}, host::Runtime(1));
  EXPECT_EQ(dataset.graph().pairs(), 2);
  EXPECT_TRUE(draws_like(configured("uniform"), dataset, 0, {0, 1}));
}

TEST(StaticSamplers, KnowNothingOfTestItems) {
  EXPECT_TRUE(
      draws_like(configured("uniform"), adjacency_dataset("u a\nv b c\n", "u b\n"), 0, {0, 1, 1}));
}

TEST(StaticSamplers, PopularityIsAPowerOfTheDegree) {
  std::string train = "0 a\n10 c\n";
  for (int user = 1; user <= 9; ++user) train += std::to_string(user) + " b\n";
  const host::Dataset dataset = adjacency_dataset(train);
  EXPECT_TRUE(draws_like(configured("uniform"), dataset, 0, {0, 1, 1}));
  EXPECT_TRUE(draws_like(configured("popularity"), dataset, 0, {0, 5.196, 1}));
  EXPECT_TRUE(draws_like(configured("popularity", {{"exponent", {-1.0}}}), dataset, 0, {0, 1, 9}));
}

TEST(StaticSamplers, PopularityLeavesOutEachTrainingItem) {
  const host::Dataset dataset = synthetic_dataset(12, 40, 200);
  const Eigen::MatrixXd pairs = dense_pairs(dataset);
  for (User user = 0; user < pairs.rows(); ++user) {
    const Eigen::RowVectorXd weights =
        pairs.colwise().sum().array().pow(0.75) * (1 - pairs.row(user).array());
    EXPECT_TRUE(
        draws_like(configured("popularity"), dataset, user, {weights.begin(), weights.end()}));
  }
}

TEST(StaticSamplers, DependOnTheSeedAndNotOnThreadsOrBatches) {
  const host::Dataset dataset = synthetic_dataset(300, 200, 3000);
  std::vector<User> users(9000);
  for (size_t n = 0; n < users.size(); ++n) users[n] = n % 3 == 0 ? 5 : n % 300;
  for (const char* name : static_samplers) {
    const auto draw = [&](uint64_t seed, uint32_t threads, size_t batch) {
      const UncachedRuntime runtime(threads);
      host::CheckedSampler sampler(configured(name), dataset, seed, runtime, nullptr);
      std::vector<Item> all;
      for (size_t first = 0; first < users.size(); first += batch) {
        const auto part =
            draw_for(sampler, dataset, {&users[first], users.data() + first + batch}, 2, first);
        all.insert(all.end(), part.begin(), part.end());
      }
      return all;
    };
    const std::vector<Item> whole = draw(1, 1, 9000);
    EXPECT_TRUE(draw(1, 3, 3000) == whole) << name;
    EXPECT_FALSE(draw(2, 1, 9000) == whole) << name;
  }
}

}  // namespace antipode::test

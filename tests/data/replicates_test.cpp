#include <set>

#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

class Replicates : public Loading {
 protected:
  // User n has n items.
  DatasetSpec growing(const Settings& settings = {}) const {
    std::string rows = "user,item,time\n";
    for (int user = 1; user <= 40; ++user) {
      for (int item = 0; item < user; ++item) rows += fmt::format("{},{},{}\n", user, item, item);
    }
    return file(rows, "table", settings);
  }
};

TEST_F(Replicates, EachRepeatAndSeedIsAnotherSplit) {
  const DatasetSpec spec = growing({{"time", text("none")}});
  std::set<std::vector<uint32_t>> tests;
  for (uint32_t n = 0; n < 9; ++n) {
    tests.insert(load(spec, {.seed = n / 3, .repeat = n % 3}).test.values);
    tests.insert(load(spec, {.seed = n / 3, .folds = 2, .repeat = n % 3}).test.values);
    tests.insert(load(spec, {.method = SplitMethod::leave_one_out, .seed = n / 3, .repeat = n % 3})
                     .test.values);
  }
  EXPECT_EQ(tests.size(), 27);
}

TEST_F(Replicates, TheFoldsPartitionThePairsOfUsersWhoHaveSeveral) {
  const DatasetSpec spec = growing();
  for (const uint32_t folds : {2, 5}) {
    std::multiset<std::pair<size_t, uint32_t>> tested;
    for (uint32_t fold = 0; fold < folds; ++fold) {
      const Parts parts = load(spec, {.folds = folds, .repeat = 1, .fold = fold});
      for (size_t user = 0; user < 40; ++user) {
        EXPECT_FALSE(parts.train[user].empty());
        EXPECT_LT(std::abs(static_cast<double>(parts.test[user].size()) - (user + 1.0) / folds), 1);
        for (const uint32_t item : parts.test[user]) tested.emplace(user, item);
      }
    }
    EXPECT_EQ(tested.size(), 40 * 41 / 2 - 1);
    EXPECT_EQ(std::set(tested.begin(), tested.end()).size(), tested.size());
  }
}

TEST_F(Replicates, FoldsOfUsersWithFewPairsAreAlikeInSize) {
  const DatasetSpec spec = file(rated_rows(1000, 2, [](int) { return "5,1"; }));
  for (uint32_t fold = 0; fold < 5; ++fold) {
    EXPECT_NEAR(load(spec, {.folds = 5, .fold = fold}).test.values.size(), 400,
                4 * 15.5);  // binomial(1000, 0.4)
  }
}

TEST_F(Replicates, ThatWouldShareTheirTestSetAreRefused) {
  using enum SplitMethod;
  for (const SplitMethod method : {temporal, leave_one_out, global_time}) {
    EXPECT_THAT(refusal(growing(), {.method = method, .repeat = 1}),
                HasSubstr("`repeats` would give the same test set"));
    EXPECT_THAT(refusal(growing(), {.method = method, .folds = 3}),
                HasSubstr("split.method = \"random\""));
  }
  const DatasetSpec spec = given("u,a\nu,b\n", "u,c\n");
  EXPECT_THAT(refusal(spec, {.repeat = 1}), HasSubstr("split.pool = true"));
  EXPECT_THAT(refusal(spec, {.folds = 2}), HasSubstr("split.pool = true"));
}

TEST_F(Replicates, PooledFilesAreSplitLikeOne) {
  DatasetSpec spec = given("u,a\nu,b\nv,a\nv,b\n", "u,c\nv,c\nu,a\n");
  spec.validation = sandbox.write("validation", "u,d\nv,d\n");
  const DatasetSpec whole = file("u,a\nu,b\nu,c\nu,d\nv,a\nv,b\nv,c\nv,d\n");
  for (uint32_t repeat = 0; repeat < 3; ++repeat) {
    EXPECT_EQ(digest(spec, {.pool = true, .repeat = repeat}), digest(whole, {.repeat = repeat}));
  }
  EXPECT_EQ(load(spec, {}).protocol, "test: given file; validation: given file");
  EXPECT_THAT(load(spec, {.pool = true}).protocol,
              testing::StartsWith("given files pooled; test: random 20%"));
}

}  // namespace
}  // namespace antipode::host

#include <fmt/core.h>

#include <random>
#include <set>

#include "host/data/presets.hpp"
#include "host/system/folders.hpp"
#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using Cleaning = Loading;
using Splits = Loading;
using RealData = Loading;
using enum SplitMethod;

TEST_F(Cleaning, MinRatingThenDuplicatesThenCore) {
  DatasetSpec spec = file("u,a,1\nu,a,2\nu,b,3\nu,b,4\n");
  EXPECT_EQ(pairs(spec), "u:a u:b");
  EXPECT_EQ(load(spec).files[0].duplicates, 2);

  spec = file("u,a,5\nu,b,1\nv,b,4\nv,a,1\nv,b,2\n");
  spec.min_rating = 4;
  EXPECT_EQ(pairs(spec), "u:a v:b");
  EXPECT_EQ(load(spec).files[0].below_min_rating, 3);

  spec = file("u,a\nu,b\nv,a\nv,b\nw,b\nw,c\nw,c\n");
  spec.core = 2;
  EXPECT_EQ(pairs(spec), "u:a u:b v:a v:b");
}

TEST_F(Cleaning, AStepThatCannotWorkIsNamed) {
  DatasetSpec spec = file("u,a,1\nu,b,NA\n");
  spec.min_rating = 1;
  EXPECT_THAT(refusal(spec), HasSubstr("record 2 (user 'u', item 'b') has no rating"));
  spec = file("u,a,1\nu,b,2\n");
  EXPECT_THAT(refusal(spec, {.method = temporal}), HasSubstr("2 of its 2 rows have no time"));
  spec.core = 2;
  EXPECT_THAT(refusal(spec), HasSubstr("core = 2 removes all 2 pairs"));
  spec.min_rating = 3;
  EXPECT_THAT(refusal(spec), HasSubstr("min_rating = 3 removes all 2 rows"));
  EXPECT_THAT(refusal(file("user,item,time\nu,a,1\nu,b,\n"), {.method = leave_one_out}),
              HasSubstr("1 of its 2 rows have no time"));
}

TEST_F(Cleaning, APairStaysInTheFirstFileThatHasIt) {
  DatasetSpec spec = given("u,a,5\nv,b,5\nv,c,5\n", "u,a,5\nu,b,5\nu,c,5\nv,a,1\n");
  spec.validation = sandbox.write("validation", "u,a,5\nu,b,5\n");
  spec.min_rating = 4;
  const Parts parts = load(spec, {});
  EXPECT_EQ(spelled(parts, parts.train), "u:a v:b v:c");
  EXPECT_EQ(spelled(parts, parts.validation), "u:b");
  EXPECT_EQ(spelled(parts, parts.test), "u:c");
  EXPECT_EQ(parts.files[1].overlap, 1);
  EXPECT_EQ(parts.files[2].overlap, 2);
}

TEST_F(Cleaning, ColdPairsAreCountedAndGetNoNumber) {
  const Dataset dataset = load_dataset(given("u,a\nv,b\n", "u,b\nu,A\nW,a\n"), unsplit, runtime);
  EXPECT_THAT(dataset.user_ids, testing::ElementsAre("u", "v"));
  EXPECT_THAT(dataset.item_ids, testing::ElementsAre("a", "b"));
  EXPECT_THAT(dataset.test.items.values, testing::ElementsAre(1));
  EXPECT_THAT(dataset.test.cold_items, testing::ElementsAre(1, 0));
  EXPECT_EQ(dataset.test.cold_users, 1);
  EXPECT_EQ(dataset.test.pairs(), 3);
  EXPECT_NE(dataset.digest, digest(given("u,a\nv,b\n", "u,b\nu,B\nW,a\n"), unsplit));
}

TEST_F(Splits, TheLatestGoWithTiesByItemAndDuplicatesAtTheirEarliestTime) {
  const DatasetSpec spec = file("user,item,time\nu,a,9\nu,10,5\nu,9,5\nu,c,7\nu,d,2\nu,a,1\n");
  const Parts halves = load(spec, {temporal, 0.4, 0.3});
  EXPECT_EQ(spelled(halves, halves.test), "u:c u:10");
  EXPECT_EQ(spelled(halves, halves.validation), "u:9");
  const Parts ones = load(spec, {.method = leave_one_out});
  EXPECT_EQ(spelled(ones, ones.test), "u:c");
  EXPECT_EQ(spelled(ones, ones.validation), "u:10");
}

// User n has n items, of up to 10 digits.
std::string random_rows(unsigned seed, bool timed) {
  std::mt19937 generator(seed);
  std::string rows;
  for (unsigned user = 1; user <= 30; ++user) {
    std::set<uint64_t> items;
    while (items.size() < user) items.insert(uint64_t{1} << generator() % 33);
    for (const uint64_t item : items) {
      rows += fmt::format("{},{},{}\n", user, item, timed ? std::to_string(generator() % 9) : "");
    }
  }
  return "user,item,time\n" + rows;
}

TEST_F(Splits, EachPartitionsItsInputAndLeavesEveryUserATrainingItem) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const auto method = std::array{SplitMethod::random, temporal, leave_one_out}[seed % 3];
    const size_t test_tenths = 1 + seed % 9;
    const size_t validation_tenths = seed % 10;
    const DatasetSpec spec = file(random_rows(seed, method == temporal || seed % 2 == 0));
    const Parts whole = load(spec);
    const Parts parts = load(spec, {method, test_tenths / 10.0, validation_tenths / 10.0, seed});
    const auto held_out = [&](size_t tenths, size_t of) {
      const size_t rounded =
          method == leave_one_out ? std::min<size_t>(tenths, 1) : (tenths * of + 5) / 10;
      return std::min(rounded, of - 1);
    };
    for (size_t user = 0; user < 30; ++user) {
      const size_t test = held_out(test_tenths, user + 1);
      EXPECT_EQ(parts.test[user].size(), test);
      EXPECT_EQ(parts.validation[user].size(), held_out(validation_tenths, user + 1 - test));
      EXPECT_FALSE(parts.train[user].empty());
      std::multiset<uint32_t> joined;
      for (const Lists* part : {&parts.train, &parts.validation, &parts.test}) {
        EXPECT_TRUE(std::ranges::is_sorted((*part)[user]));
        joined.insert((*part)[user].begin(), (*part)[user].end());
      }
      EXPECT_TRUE(std::ranges::equal(joined, whole.train[user])) << seed << " " << user;
    }
  }
}

TEST_F(Splits, ARandomChoiceIsUniform) {
  std::string rows;
  for (int pair = 0; pair < 25000; ++pair) rows += fmt::format("{},{}\n", pair / 5, pair % 5);
  const Parts parts = load(file(rows), {SplitMethod::random, 0.2, 0.25});
  for (const Lists* part : {&parts.test, &parts.validation}) {
    for (uint32_t item = 0; item < 5; ++item) {
      EXPECT_NEAR(std::ranges::count(part->values, item), 1000, 4 * 28.3);  // binomial(5000, 0.2)
    }
  }
}

TEST_F(Splits, AUsersChoiceFollowsFromTheSeedItsIdAndItsItemsAlone) {
  const std::string rows = random_rows(1, false);
  const auto test_pairs = [&](const std::string& content, uint64_t seed) {
    const Parts parts = load(file(content), {.seed = seed});
    return spelled(parts, parts.test);
  };
  EXPECT_EQ(test_pairs(rows + "0,3,\n", 0), test_pairs(rows, 0));
  EXPECT_NE(test_pairs(rows, 1), test_pairs(rows, 0));
  EXPECT_EQ(load_dataset(file(rows), {}, Runtime(1)).digest, digest(file(rows)));
}

TEST_F(Splits, TheTestFileChangesNeitherTrainingNorValidation) {
  const auto with_test = [&](const std::string& test) {
    DatasetSpec spec = given(random_rows(2, false), test);
    spec.core = 3;
    return load_dataset(spec, {}, runtime);
  };
  const Dataset one = with_test("5,3\n");
  const Dataset other = with_test(random_rows(3, false) + "0,0,\n");
  EXPECT_EQ(one.train_digest, other.train_digest);
  EXPECT_EQ(one.item_ids, other.item_ids);
  EXPECT_EQ(one.validation.items.values, other.validation.items.values);
  EXPECT_NE(one.digest, other.digest);
}

// Published results rest on the numbering, the random choice and the digest staying as they are.
TEST_F(Splits, TheDefaultSplitNeverChanges) {
  DatasetSpec spec;
  spec.reader = test::configured("synthetic");
  EXPECT_EQ(digest(spec), "9c066bac6590148bea1c7c6bdf34fd70");
}

TEST_F(RealData, FilesGiveTheirKnownCounts) {
  using Counts = std::array<uint64_t, 3>;
  const auto counts = [](const CleaningStep& step) {
    return Counts{step.users, step.items, step.pairs};
  };
  for (const auto& [name, read, core] : std::vector<std::tuple<std::string, Counts, Counts>>{
           {"movietweetings-100k/ratings.dat", {16554, 10506, 100000}, {4333, 2414, 68055}},
           {"movietweetings-10k/ratings.dat", {3794, 3096, 10000}, {}},
           {"ml-latest-small/ratings.csv", {610, 9724, 100836}, {610, 3650, 90274}},
           {"hetrec-lastfm/user_artists.dat", {1892, 17632, 92834}, {1859, 2823, 71355}},
           {"citeulike-a/users.dat", {5551, 16980, 204986}, {5536, 15429, 200180}},
           {"book-crossing/BX-Book-Ratings.csv", {4287, 29248, 39268}, {}}}) {
    DatasetSpec spec = name.starts_with("citeulike")
                           ? file("", "adjacency", {{"first", text("count")}})
                           : file("");
    spec.path = data_folder() / name;
    if (!std::filesystem::exists(spec.path)) GTEST_SKIP() << "ANTIPODE_DATA has no " << name;
    EXPECT_EQ(counts(load(spec).steps.back()), read) << name;
    if (core == Counts{}) continue;
    spec.core = 5;
    EXPECT_EQ(counts(load(spec).steps.back()), core) << name;
  }
}

TEST_F(RealData, PresetsGiveThePublishedSplits) {
  using Counts = std::array<uint64_t, 4>;
  for (const auto& [name, expected] :
       std::map<std::string, Counts>{{"lastfm", {1878, 4476, 42135, 10533}},
                                     {"gowalla", {29858, 40981, 810128, 217242}},
                                     {"yelp2018", {31668, 38048, 1237259, 324147}},
                                     {"movietweetings", {16554, 10506, 100000, 0}}}) {
    const DatasetSpec spec = preset_spec(name, test::shipped_plugins());
    for (const auto& path : {spec.path, spec.train, spec.test}) {
      if (!path.empty() && !std::filesystem::exists(path)) GTEST_SKIP() << path << " is missing";
    }
    const Dataset dataset = load_dataset(spec, unsplit, runtime);
    EXPECT_EQ((Counts{dataset.user_ids.size(), dataset.item_ids.size(), dataset.train.values.size(),
                      dataset.test.pairs()}),
              expected);
  }
  EXPECT_THAT(log, testing::Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace antipode::host

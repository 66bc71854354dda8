#include <fmt/core.h>

#include <cmath>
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
  EXPECT_THAT(refusal(spec), HasSubstr("in:2: this row has no rating"));
  spec.reader = test::configured("adjacency", {{"first", text("user")}});
  EXPECT_THAT(refusal(spec), HasSubstr("record 1 (user 'u', item 'a') has no rating"));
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

TEST_F(Cleaning, UsersAndItemsMayHaveCoresOfTheirOwn) {
  DatasetSpec spec = file("u,a\nu,b\nu,c\nv,a\nv,b\nw,a\n");
  spec.user_core = 2;
  EXPECT_EQ(pairs(spec), "u:a u:b u:c v:a v:b");
  spec.core = 2;
  spec.user_core = 1;
  EXPECT_EQ(pairs(spec), "u:a u:b v:a v:b w:a");
  spec.user_core = 3;  // u loses c, and then falls short itself
  EXPECT_THAT(refusal(spec), HasSubstr("user_core = 3, item_core = 2 removes all 6 pairs"));
}

TEST_F(Splits, TheLatestGoWithDuplicatesAtTheirEarliestTime) {
  const DatasetSpec spec = file("user,item,time\nu,a,9\nu,10,6\nu,9,5\nu,c,7\nu,d,2\nu,a,1\n");
  const Parts halves = load(spec, {temporal, 0.4, 0.3});
  EXPECT_EQ(spelled(halves, halves.test), "u:c u:10");
  EXPECT_EQ(spelled(halves, halves.validation), "u:9");
  EXPECT_EQ(halves.protocol, "test: latest 40% of each user; validation: latest 30% of each user");
  const Parts ones = load(spec, {.method = leave_one_out});
  EXPECT_EQ(spelled(ones, ones.test), "u:c");
  EXPECT_EQ(spelled(ones, ones.validation), "u:10");
  EXPECT_EQ(ones.test_ties + ones.validation_ties, 0);
}

TEST_F(Splits, TheSeedBreaksTiesAtTheCutAlone) {
  const DatasetSpec spec =
      file("user,item,time\nu,a,1\nu,b,5\nu,c,5\nu,d,9\nv,a,1\nv,b,1\nv,c,7\nv,d,7\n");
  std::set<std::string> found;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Parts parts = load(spec, {temporal, 0.5, 0, seed});
    found.insert(spelled(parts, parts.test));
    EXPECT_EQ(parts.test_ties, 1);
  }
  EXPECT_THAT(found, ElementsAre("u:b u:d v:c v:d", "u:c u:d v:c v:d"));
}

TEST_F(Splits, UsersWithFewPairsStillMeetTheShare) {
  const auto any = [](int n) { return fmt::format("5,{}", n); };
  for (const SplitMethod method : {SplitMethod::random, temporal}) {
    // Each has 3 pairs left, whose tenth rounds to 0.
    const Parts few = load(file(rated_rows(500, 4, any)), {.method = method});
    EXPECT_EQ(few.test.values.size(), 500);
    EXPECT_EQ(few.validation.values.size(), 150);
    EXPECT_THAT(few.protocol, testing::EndsWith("10% of each user, rounded at random"));
    EXPECT_NE(
        few.validation.offsets,
        load(file(rated_rows(500, 4, any)), {.method = method, .seed = 1}).validation.offsets);
    // Each has 5 left, whose tenth rounds to a fifth.
    EXPECT_EQ(load(file(rated_rows(500, 6, any)), {.method = method}).validation.values.size(),
              250);
  }
}

TEST_F(Splits, LeaveOneOutSaysWhenItIsRandom) {
  DatasetSpec spec = file("1 8\n1 9\n1 7\n2 9\n2 7\n2 8\n");
  const SplitSpec split{.method = leave_one_out, .validation = 0};
  EXPECT_EQ(load(spec, split).protocol, "test: one random pair of each user; validation: none");
  spec.time_by_row = true;
  const Parts parts = load(spec, split);
  EXPECT_EQ(spelled(parts, parts.test), "1:7 2:8");
  EXPECT_EQ(parts.protocol, "time by row; test: latest pair of each user; validation: none");
}

TEST_F(Splits, LeaveOneOutAsksAboutAColumnThatLooksLikeTimes) {
  const SplitSpec split{.method = leave_one_out, .validation = 0};
  for (const auto& [name, late, early] :
       std::vector<std::array<std::string, 3>>{{"seen", "1600000900", "1600000000"},
                                               {"on", "2020-02-01", "2020-01-01"},
                                               {"viewed_at", "9", "1"},
                                               {"clickTime", "9", "1"}}) {
    for (
        const auto& [plugin, content] : std::map<std::string, std::string>{
            {"table", fmt::format("user,item,{}\nu,a,{}\nu,b,{}\n", name, late, early)},
            {"jsonl",
             fmt::format(
                 R"({{"user": "u", "item": "a", "{0}": "{1}"}}{3}{{"user": "u", "item": "b", "{0}": "{2}"}})",
                 name, late, early, '\n')}}) {
      EXPECT_THAT(refusal(file(content, plugin), split), HasSubstr("set time = \"" + name + '"'));
      const Parts parts = load(file(content, plugin, {{"time", {name}}}), split);
      EXPECT_EQ(spelled(parts, parts.test), "u:a");
      EXPECT_THAT(load(file(content, plugin, {{"time", text("none")}}), split).protocol,
                  HasSubstr("random"));
      EXPECT_EQ(refusal(file(content, plugin), {}), "accepted");
    }
  }
  for (const std::string time : {"31/01/2020", "Tue Apr 03 18:00:09 +0000 2012"}) {
    EXPECT_THAT(refusal(file("u\ta\t" + time + "\n"), split), HasSubstr("set time = \"3\""));
  }
  EXPECT_EQ(refusal(file("user,item,price,title\nu,a,12.5,Up\nu,b,3,Cars 2\n"), split), "accepted");
}

TEST_F(Splits, GlobalTimeCutsAllUsersAtOnce) {
  const DatasetSpec spec = file(
      "user,item,time\nu,a,1\nu,b,2\nv,a,3\nv,c,4\nu,c,5\nw,a,6\nv,b,7\nv,d,8\nw,b,9\nx,a,10\n");
  for (const SplitSpec& split :
       {SplitSpec{global_time, 0.4, 0.3},
        SplitSpec{
            .method = global_time, .validation = 0, .test_from = 7, .validation_from = 4.5}}) {
    const Parts parts = load(spec, split);
    EXPECT_EQ(spelled(parts, parts.train), "u:a u:b v:a v:c");
    EXPECT_EQ(spelled(parts, parts.validation), "u:c");
    EXPECT_EQ(spelled(parts, parts.test), "v:b v:d");
    EXPECT_EQ(parts.unscored_users, 2);
    EXPECT_EQ(parts.unscored_pairs, 3);
    EXPECT_EQ(make_dataset(parts).test.cold_users, 0);
    EXPECT_THAT(parts.protocol,
                AllOf(HasSubstr("test: all pairs from 7 on (40%)"), HasSubstr("not scored: 2")));
  }
  for (const double time : {1, 11}) {
    EXPECT_THAT(refusal(spec, {.method = global_time, .test_from = time}),
                HasSubstr("run from 1 to 10"));
  }
}

TEST_F(Splits, GlobalTimeRefusesAPartWhoseUsersAllComeLater) {
  DatasetSpec spec = file("u,a\nu,b\nv,a\nv,b\nw,a\nw,b\n");
  spec.time_by_row = true;
  EXPECT_THAT(refusal(spec, {global_time, 0.33, 0}),
              ContainsRegex("no test pair is left.*no training pair.*sorted by user"));
  EXPECT_THAT(refusal(file("user,item,time\nu,a,1\nv,a,2\nu,b,3\n"), {global_time, 0.33, 0.5}),
              HasSubstr("no validation pair is left"));
}

TEST_F(Splits, GlobalTimeKeepsEqualTimesTogether) {
  const DatasetSpec spec = file("user,item,time\nu,a,1\nu,b,2\nu,c,2\nu,d,2\nu,e,3\n");
  for (const auto& [share, expected] : std::map<double, std::string>{
           {0.01, "u:e"}, {0.4, "u:e"}, {0.6, "u:b u:c u:d u:e"}, {0.99, "u:b u:c u:d u:e"}}) {
    const Parts parts = load(spec, {global_time, share, 0});
    EXPECT_EQ(spelled(parts, parts.test), expected) << share;
  }
  EXPECT_THAT(refusal(file("user,item,time\nu,a,1\nu,b,1\n"), {.method = global_time}),
              HasSubstr("another split.method"));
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

std::multiset<uint32_t> items_in_all_parts(const Parts& parts, size_t user) {
  std::multiset<uint32_t> joined;
  for (const Lists* part : {&parts.train, &parts.validation, &parts.test}) {
    EXPECT_TRUE(std::ranges::is_sorted((*part)[user]));
    joined.insert((*part)[user].begin(), (*part)[user].end());
  }
  return joined;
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
      EXPECT_TRUE(std::ranges::equal(items_in_all_parts(parts, user), whole.train[user]))
          << seed << " " << user;
    }
  }
}

// All users have the same five items, at times that say nothing about the item and often tie.
TEST_F(Splits, NoneLosesAPairOrFavoursAnItemNumber) {
  constexpr size_t users = 3000;
  std::mt19937 generator(7);
  std::string rows = "user,item,time\n";
  for (size_t pair = 0; pair < 5 * users; ++pair)
    rows += fmt::format("{},{},{}\n", pair / 5, pair % 5, generator() % 4);
  const DatasetSpec timed = file(rows);
  const DatasetSpec untimed = file(rows, "table", {{"time", text("none")}});
  for (const auto& [spec, split] :
       std::vector<std::pair<DatasetSpec, SplitSpec>>{{timed, {}},
                                                      {timed, {.folds = 3, .repeat = 1, .fold = 2}},
                                                      {timed, {temporal, 0.4, 0.3}},
                                                      {timed, {.method = temporal}},
                                                      {timed, {.method = leave_one_out}},
                                                      {untimed, {.method = leave_one_out}},
                                                      {timed, {global_time, 0.25, 0.3}}}) {
    const Parts parts = load(spec, split);
    SCOPED_TRACE(parts.protocol);
    size_t absent = 0;
    for (size_t user = 0; user < users; ++user) {
      const std::multiset<uint32_t> joined = items_in_all_parts(parts, user);
      absent += joined.empty() ? 1 : 0;
      ASSERT_TRUE(joined.empty() || joined == std::multiset<uint32_t>({0, 1, 2, 3, 4})) << user;
    }
    EXPECT_EQ(absent, parts.unscored_users);
    EXPECT_EQ(5 * absent, parts.unscored_pairs);
    for (const Lists* part : {&parts.test, &parts.validation}) {
      const double expected = static_cast<double>(part->values.size()) / 5;
      ASSERT_GT(expected, 100);
      for (uint32_t item = 0; item < 5; ++item) {
        EXPECT_NEAR(std::ranges::count(part->values, item), expected, 4 * std::sqrt(expected));
      }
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

// The digests are those that version 0.1.0 prints for these rows.
TEST_F(Splits, TheFirstRulesGiveTheReleasedDigests) {
  const auto tied = [](int n) { return fmt::format("5,{}", n / 3); };
  const auto rated = [](int scale, int lowest) {
    return [=](int n) { return fmt::format("{},{}", n % scale + lowest, n); };
  };
  std::string unread = rated_rows(40, 6, [](int n) { return fmt::format("5,{}", 1600000000 + n); });
  unread.replace(unread.find("time"), 4, "seen");
  struct Case {
    std::string rows;
    SplitMethod method;
    std::string digest;
    bool ordinary = false;
  };
  for (const auto& [rows, method, expected, ordinary] : std::vector<Case>{
           {rated_rows(40, 6, tied), leave_one_out, "e375199865ba7ff7e3222c32b7b6f5fe"},
           {rated_rows(40, 6, tied), temporal, "e375199865ba7ff7e3222c32b7b6f5fe"},
           {rated_rows(40, 20, rated(2, 0)), SplitMethod::random,
            "9f55b845af244c5a71390ee2f08a1205"},
           {rated_rows(40, 20, rated(20, -3)), SplitMethod::random,
            "9f55b845af244c5a71390ee2f08a1205"},
           {rated_rows(200, 4, rated(1, 5)), SplitMethod::random,
            "7f15c4da77f6885432e399e0d5f21bd8"},
           {unread, leave_one_out, "ee01108d4193740accf587401de3575e"},
           {rated_rows(40, 20, rated(11, 0)), SplitMethod::random,
            "9f55b845af244c5a71390ee2f08a1205", true},
           {rated_rows(40, 20, rated(11, 0)), temporal, "62c3956d805f0c780c6969c47d0eff5b", true},
           {rated_rows(40, 20, [](int n) { return fmt::format("{},", n % 11); }), leave_one_out,
            "813953716a06b9da96aeb5737c376883", true}}) {
    const DatasetSpec spec = file(rows);
    EXPECT_EQ(digest(spec, {.method = method, .rules = 1}), expected);
    const SplitSpec today{.method = method};
    EXPECT_EQ(refusal(spec, today) == "accepted" && digest(spec, today) == expected, ordinary)
        << expected;
  }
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

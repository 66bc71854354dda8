#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using Labels = Loading;

class Dislikes : public Loading {
 protected:
  // In the model's numbering.
  std::string dislikes(DatasetSpec spec, const SplitSpec& split = unsplit) const {
    spec.with_dislikes = true;
    const Dataset dataset = load_dataset(spec, split, runtime);
    std::string found;
    for (size_t user = 0; user < dataset.user_ids.size(); ++user) {
      for (const uint32_t item : dataset.dislikes[user]) {
        found += fmt::format("{}{}:{}", found.empty() ? "" : " ", dataset.user_ids[user],
                             dataset.item_ids[item]);
      }
    }
    return found;
  }
};

TEST_F(Labels, OnlyTheOnesArePairs) {
  for (const auto& [plugin, content] : std::vector<std::pair<std::string, std::string>>{
           {"table", "1\t2\t1\n1\t3\t0\n2\t3\t1\n"},
           {"table", "1 2 1.0\n1 3 -1.0\n2 3 1.0\n"},
           {"table", "user_id:token\titem_id:token\tlabel:float\n1\t2\t1\n1\t3\t0\n2\t3\t1\n"},
           {"table", "user,item,clicked\n1,2,True\n1,3,False\n2,3,True\n"},
           {"jsonl",
            "{\"user\":1,\"item\":2,\"label\":true}\n{\"user\":1,\"item\":3,\"label\":false}\n{"
            "\"user\":2,\"item\":3,\"label\":1}\n"},
           {"matrix_market",
            "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 2 1\n1 3 0\n2 3 1\n"}}) {
    const Parts parts = load(file(content, plugin));
    EXPECT_EQ(spelled(parts, parts.train), "1:2 2:3") << content;
    EXPECT_EQ(parts.files[0].dislikes(), 1);
    EXPECT_EQ(parts.files[0].duplicates, 0);
  }
}

TEST_F(Labels, AZeroOnAnotherScaleIsAPair) {
  EXPECT_EQ(pairs(file("u,a,0\nu,b,1\nu,c,10\n")), "u:a u:b u:c");
  DatasetSpec spec = file("u,a,0\nu,b,1\n");
  spec.min_rating = 0;
  EXPECT_EQ(pairs(spec), "u:a u:b");
}

TEST_F(Labels, OtherNegativeRatingsNeedMinRating) {
  for (const char* content :
       {"u,a,2\nu,b,-1\n", "u,a,1\nu,c,0\nu,b,-1\n", "u,a,8.5\nu,b,-0.25\n"}) {
    DatasetSpec spec = file(content);
    EXPECT_THAT(refusal(spec), ContainsRegex("item 'b' the rating -.*Set `min_rating`"));
    spec.min_rating = 1;
    EXPECT_EQ(pairs(spec), "u:a");
  }
}

TEST_F(Labels, AreToldFromAllFilesTogether) {
  for (const char* train : {"u,a,1\nv,b,1\n", "u,a\nv,b\n"}) {
    const Parts parts = load(given(train, "u,b,1\nv,a,0\n"));
    EXPECT_EQ(spelled(parts, parts.train), "u:a v:b");
    EXPECT_EQ(spelled(parts, parts.test), "u:b");
  }
  EXPECT_THAT(refusal(given("u,a,1\n", "u,b,0\n")),
              HasSubstr("test: none of its 1 rows is labelled 1"));
  EXPECT_THAT(refusal(given("u,a,5\n", "u,b,1\nu,c,0\n")),
              HasSubstr("another file has other ratings"));
  EXPECT_THAT(refusal(file("u,a,1\nu,b,0\nu,c,\n")), HasSubstr("item 'c' is not"));
}

TEST_F(Labels, UnderAnUnknownNameAreAskedAbout) {
  std::string late = "user,item,bought\n";
  for (int row = 0; row < 400; ++row) late += fmt::format("u,{},{}\n", row, row < 300 ? 1 : 0);
  EXPECT_THAT(refusal(file(late)), HasSubstr("in:1: column 'bought' says yes or no"));
  EXPECT_EQ(load(file(late, "table", {{"rating", text("bought")}})).train.values.size(), 300);
  EXPECT_EQ(load(file(late, "table", {{"rating", text("none")}})).train.values.size(), 400);

  const std::string rows = "u,a,5,1\nu,b,2,0\nu,c,4,1\n";
  EXPECT_THAT(refusal(file("user,item,rating,label\n" + rows)),
              HasSubstr("column 'label' says yes or no"));
  EXPECT_EQ(pairs(file("user,item,rating,verified\n" + rows)), "u:a u:b u:c");
}

TEST_F(Labels, ZerosThatMayMeanNoNeedMinRating) {
  for (const auto& [plugin, content] : std::vector<std::pair<std::string, std::string>>{
           {"table", "u,a,0\nu,b,0\n"},
           {"table", "user,item,clicked\nu,a,no\n"},
           {"table", "u,a,0\nu,b,1\nu,c,1\nu,d,2\n"},
           {"table", "user,item,label\nu,a,0\nu,b,2\nu,c,2\n"},
           {"jsonl", R"({"user": "u", "item": "a", "label": 2}
                        {"user": "u", "item": "b", "label": 0})"}}) {
    DatasetSpec spec = file(content, plugin);
    EXPECT_THAT(refusal(spec), HasSubstr("Set `min_rating`")) << content;
    EXPECT_EQ(refusal(spec, {.rules = 1}), "accepted");
    spec.min_rating = 0;
    EXPECT_THAT(pairs(spec), HasSubstr("u:a"));
  }
  EXPECT_EQ(pairs(file("user,item,label\nu,a,1\nu,b,5\n")), "u:a u:b");
}

TEST_F(Labels, OfOnePartAreNotLostAmongAnothersRatings) {
  const auto joined = [&](const char* one, const char* other) {
    DatasetSpec spec = file("");
    spec.path.clear();
    spec.files = {sandbox.write("one", one), sandbox.write("other", other)};
    return spec;
  };
  const char* stars = "v,a,5\nv,b,3\n";
  for (const char* labels : {"u,a,1\nu,b,0\n", "u,b,0\n"}) {
    EXPECT_THAT(refusal(joined(stars, labels)), ContainsRegex("other: .*another file has other"));
    EXPECT_THAT(refusal(given(labels, stars), {.pool = true}),
                ContainsRegex("train: .*another file has other"));
  }
  EXPECT_EQ(pairs(joined("u,a,0\nu,b,10\n", "v,a,0\n")), "u:a u:b v:a");
  EXPECT_EQ(pairs(joined("u,a,1\n", "v,a,0\n")), "u:a");
}

TEST_F(Labels, MayBeSingleLetters) {
  for (const char* rows : {"u,a,Y\nu,b,N\nu,c,Y\n", "u,a,t\nu,b,f\nu,c,t\n"}) {
    const std::string content = std::string("user,item,kept\n") + rows;
    ASSERT_THAT(refusal(file(content)), HasSubstr("column 'kept' says yes or no"));
    EXPECT_EQ(pairs(file(content, "table", {{"rating", text("kept")}})), "u:a u:c");
  }
  EXPECT_EQ(pairs(file("user,item,sex\nu,a,F\nv,a,M\nw,a,F\n")), "u:a v:a w:a");
}

TEST_F(Labels, ThatAreUnreadAreAskedAboutDespiteMinRatingOrAStrayValue) {
  for (const char* rows : {"u,a,5,1\nu,b,4,0\nu,c,1,1\n", "u,a,5,1\nu,b,4,0\nu,c,1,2\n"}) {
    DatasetSpec spec = file(std::string("user,item,plays,label\n") + rows);
    spec.min_rating = 2;
    EXPECT_THAT(refusal(spec), ContainsRegex("column 'label' says yes or no.*`where`"));
    spec.where = {{"label", {"1"}}};
    EXPECT_EQ(pairs(spec), "u:a");
  }
  EXPECT_THAT(refusal(file("user,item,plays,label\nu,a,5,0\n")), HasSubstr("says yes or no"));
  std::string stray = "user,item,bought\nu,a,2\n";
  for (int row = 0; row < 50; ++row) stray += fmt::format("u,{},{}\n", row, row % 2);
  EXPECT_THAT(refusal(file(stray)), HasSubstr("column 'bought' says yes or no"));
}

TEST_F(Dislikes, DoNotChangeWithTheHeldOutRows) {
  // Each user passed over all 12 items, and later liked 4 of them.
  const auto log_with = [](const std::map<int, int>& replaced) {
    std::string rows = "user,item,label,time\n";
    for (int user = 0; user < 12; ++user) {
      for (int item = 10; item < 22; ++item) rows += fmt::format("{},{},0,0\n", user, item);
      for (int n = 0; n < 4; ++n) {
        const int step = replaced.contains(n) ? replaced.at(n) : n;
        rows += fmt::format("{},{},1,{}\n", user, 10 + (user + step) % 12, n + 1);
      }
    }
    return rows;
  };
  for (const SplitMethod method :
       {SplitMethod::temporal, SplitMethod::leave_one_out, SplitMethod::global_time}) {
    const SplitSpec split{method, 0.25, 0.33};
    for (const uint32_t core : {0, 2}) {
      const auto with = [&](const std::map<int, int>& replaced) {
        DatasetSpec spec = file(log_with(replaced));
        spec.core = core;
        return dislikes(spec, split);
      };
      EXPECT_EQ(with({{3, 7}}), with({}));
      EXPECT_EQ(with({{2, 9}}), with({}));
    }
  }

  // However the pairs are held out, the training pairs are the only gaps.
  const std::string rows = log_with({});
  for (auto [spec, split] : std::vector<std::pair<DatasetSpec, SplitSpec>>{
           {file(rows), {}},
           {file(rows), {.folds = 2, .fold = 1}},
           {file(rows, "table", {{"time", text("none")}}), {SplitMethod::leave_one_out}},
           {given(rows, "0,21,1,9\n"), {.validation = 0.25}},
           {given(rows, "0,21,1,9\n"), {.pool = true}}}) {
    spec.with_dislikes = true;
    const Dataset dataset = load_dataset(spec, split, runtime);
    EXPECT_EQ(dataset.dislikes.values.size() + dataset.train.values.size(),
              12 * dataset.item_ids.size())
        << dataset.protocol;
  }
}

TEST_F(Dislikes, AreOfKnownUsersAndItemsAndOweNothingToATestFile) {
  // u:a is liked too, u:c is a test pair, nobody trains on z, w has no pair, and v:a is held out.
  const char* train = "u,a,1\nu,a,0\nu,b,0\nu,c,0\nu,z,0\nv,b,1\nv,c,1\nw,a,0\n";
  EXPECT_EQ(dislikes(given(train, "u,c,1\nv,a,0\n")), "u:b u:c");
  DatasetSpec spec = file("u,a,5\nu,b,3\nv,b,4\nv,a,1\nv,a,2\n");
  spec.min_rating = 4;
  EXPECT_EQ(dislikes(spec), "u:b v:a");
}

TEST_F(Dislikes, FromAfterTheCutAreUnknown) {
  const DatasetSpec spec = file(
      "user,item,label,time\nu,c,0,1\nu,a,1,2\nu,b,1,3\nu,d,0,4\nu,e,0,9\nu,f,0,\n"
      "v,c,1,1\nv,d,1,2\nv,e,1,3\nv,f,1,5\nv,a,0,6\nv,g,1,8\n");
  EXPECT_EQ(dislikes(spec), "u:c u:d u:e u:f v:a");
  EXPECT_EQ(dislikes(spec, {.method = SplitMethod::leave_one_out, .validation = 0}), "u:c");
  EXPECT_EQ(dislikes(spec, {.method = SplitMethod::global_time, .validation = 0, .test_from = 6}),
            "u:c u:d");
}

TEST_F(Dislikes, AtTheTimeOfAUsersCutAreUnknown) {
  // Of the items that u saw at time 2, the one without a label would be the test item.
  const DatasetSpec spec =
      file("user,item,label,time\nu,e,0,1\nu,a,1,2\nu,b,1,2\nu,c,0,2\nv,c,1,1\nv,e,1,2\nv,a,1,3\n");
  EXPECT_EQ(dislikes(spec, {.method = SplitMethod::leave_one_out, .validation = 0}), "u:e");
}

TEST_F(Dislikes, AndTimesAreKeptOnRequestAndChangeNoOtherDigest) {
  const auto loaded = [&](const std::string& more, bool asked) {
    DatasetSpec spec =
        file(rated_rows(30, 20, [](int n) { return fmt::format("{},{}", n % 2, n); }) + more);
    spec.with_dislikes = spec.with_times = asked;
    return load_dataset(spec, {}, runtime);
  };
  const Dataset plain = loaded("", false);
  EXPECT_EQ(plain.dislikes.size() + plain.train_times.size(), 0);
  const Dataset full = loaded("", true);
  EXPECT_EQ(full.digest, plain.digest);
  // User u0 has item 3n mod 23 at time n.
  for (size_t n = 0; n < full.train[0].size(); ++n) {
    EXPECT_EQ(std::to_string(3 * static_cast<int>(full.train_times[n]) % 23),
              full.item_ids[full.train.values[n]]);
  }
  EXPECT_EQ(full.train_times.size(), full.train.values.size());

  const Dataset another_dislike = loaded("u0,14,0,1\n", true);
  EXPECT_EQ(another_dislike.digest, full.digest);
  EXPECT_EQ(another_dislike.times_digest, full.times_digest);
  EXPECT_NE(another_dislike.dislikes_digest, full.dislikes_digest);
  const Dataset earlier = loaded("u0," + full.item_ids[full.train.values[0]] + ",1,-5\n", true);
  EXPECT_EQ(earlier.digest, full.digest);
  EXPECT_NE(earlier.times_digest, full.times_digest);

  DatasetSpec untimed = file("u,a\n");
  untimed.with_times = true;
  EXPECT_THAT(refusal(untimed), HasSubstr("a sampler asks for them"));
}

}  // namespace
}  // namespace antipode::host

#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using RowSelection = Loading;

TEST_F(RowSelection, WhereKeepsTheRowsThatMatchInEachColumn) {
  for (const auto& [plugin, content] : std::map<std::string, std::string>{
           {"table", "user,Event,item,paid\nu,buy,a,1.0\nu,view,,1\nu,cart,b,1\nv,buy,c,0\n"},
           {"jsonl", R"({"user": "u", "event": "buy", "item": "a", "paid": 1.0}
                        {"user": "u", "event": "view", "paid": 1}
                        {"user": "u", "event": "cart", "item": "b", "paid": "1"}
                        {"user": "v", "event": "buy", "item": "c"})"}}) {
    DatasetSpec spec = file(content, plugin);
    spec.where = {{"event", {"buy", "cart", "crat"}}, {"paid", {"1"}}};
    log.clear();
    EXPECT_EQ(pairs(spec), "u:a u:b");
    EXPECT_THAT(log, HasSubstr("'crat' in 'event', which no row has"));
    EXPECT_EQ(load(spec).files[0].unmatched, 2);
    spec.where = {{"event", {"sell"}}};
    EXPECT_THAT(refusal(spec), HasSubstr("4 do not match `where`"));
  }
}

TEST_F(RowSelection, WhereAsksAboutAnotherSpellingOfItsValue) {
  for (const std::string spelling : {"Buy", "buy.", "\xEF\xBD\x82uy"}) {
    DatasetSpec spec = file("user,item,event\nu,a,buy\nu,b," + spelling + "\nu,c,view\n");
    spec.where = {{"event", {"buy"}}};
    EXPECT_THAT(refusal(spec), HasSubstr("in:3: '" + spelling + "' is almost 'buy'"));
    spec.where["event"].push_back(spelling);
    EXPECT_EQ(pairs(spec), "u:a u:b");
  }
  EXPECT_THAT(log, HasSubstr("leaves out these values of 'event': 'view'"));
}

TEST_F(RowSelection, WhereNamesAColumnThatIsThenNoRating) {
  DatasetSpec spec = file("u,a,0\nu,b,1\nu,c,2\n");
  spec.where = {{"3", {"0", "1"}}};
  EXPECT_EQ(pairs(spec), "u:a u:b");
  spec.where = {{"event", {"0"}}};
  EXPECT_THAT(refusal(spec), ContainsRegex("in:1: `where` names 'event'.*give a position"));
}

TEST_F(RowSelection, RowsWithNoUserAreRefusedOrDroppedAndCounted) {
  for (const auto& [plugin, content] : std::map<std::string, std::string>{
           {"table", "user;item\n5;a\nNA;b\n;c\n5;d\n"},
           {"jsonl",
            "{\"user\":5,\"item\":\"a\"}\n{\"user\":null,\"item\":\"b\"}\n{\"item\":\"c\"}\n{"
            "\"user\":5,\"item\":\"d\"}\n"}}) {
    DatasetSpec spec = file(content, plugin);
    EXPECT_THAT(refusal(spec),
                AllOf(HasSubstr("drop_anonymous = true"), testing::Not(HasSubstr("exact_ids"))));
    spec.drop_anonymous = true;
    EXPECT_EQ(pairs(spec), "5:a 5:d");
    EXPECT_EQ(load(spec).files[0].anonymous, 2);
  }
}

TEST_F(RowSelection, SeveralFilesAreReadAsOne) {
  DatasetSpec spec = file("");
  spec.path.clear();
  const auto parts_of = [&](const std::vector<std::string>& contents) {
    spec.files.clear();
    for (const std::string& content : contents)
      spec.files.push_back(sandbox.write(fmt::format("p{}", spec.files.size()), content));
    return spec;
  };
  const Parts parts = load(
      parts_of({"user,item,label\nu,a,1\n", "", "user,item,label\n", "u,b,0\n", "u,a,1\nv,b,1\n"}));
  EXPECT_EQ(spelled(parts, parts.train), "u:a v:b");
  EXPECT_EQ(parts.files.at(0).duplicates, 1);
  EXPECT_THAT(refusal(parts_of({"item,user\na,u\n", "b,u\n"})),
              HasSubstr("p1:1: this file has no header"));
  EXPECT_THAT(refusal(parts_of({"u,a\n", "u,b\nv,b\nw\n"})), HasSubstr("p1:3: "));

  // Lines that start with a count are users by their place: in the whole, or in each given file.
  spec.reader = test::configured("adjacency", {{"first", text("count")}});
  EXPECT_EQ(pairs(parts_of({"1 a\n", "1 b\n"})), "0:a 1:b");
  DatasetSpec pooled = given("1 a\n", "1 b\n");
  pooled.reader = spec.reader;
  EXPECT_EQ(load(pooled, {.pool = true}).user_ids.size(), 1);
}

}  // namespace
}  // namespace antipode::host

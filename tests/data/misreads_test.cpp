// Files that could pass for something else. Each is read as it is meant, or refused.
#include <functional>

#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using Misreads = Loading;

// line(0), line(1) and so on, each on a line of its own.
std::string lines_of(int count, const std::function<std::string(int)>& line) {
  std::string lines;
  for (int n = 0; n < count; ++n) lines += line(n) + "\n";
  return lines;
}

// 30 users from 11 on, each with `fewest` to `fewest` + 3 items. `first` is a pattern for the user,
// and `item` for an item and its rating. `before` and `after` pad the lists to one length.
struct ListLayout {
  std::string first = "{} ";
  std::string item = "{0}";
  std::string gap = " ";
  std::string end = {};
  std::string before = {};
  std::string after = {};
  int fewest = 6;

  std::string text() const {
    return lines_of(30, [&](int user) {
      std::string line = fmt::format(fmt::runtime(first), 11 + user);
      for (int n = user % 4; n < 3; ++n) line += before;
      for (int n = 0; n < fewest + user % 4; ++n) {
        line += (n == 0 ? "" : gap) +
                fmt::format(fmt::runtime(item), 200 + (user * 7 + n * 3) % 50, 1 + (user + n) % 5);
      }
      for (int n = user % 4; n < 3; ++n) line += after;
      return line + end;
    });
  }
};

TEST_F(Misreads, ListsWithMoreThanIdsAreRefusedWhateverComesFirst) {
  for (const ListLayout& layout :
       std::vector<ListLayout>{{.first = "{} [", .item = "[{}, {}]", .gap = ", ", .end = "]"},
                               {.first = "{}\t", .item = "{},{}", .gap = ";", .fewest = 1},
                               {.item = "{0},1600000{0}"},
                               {.item = "{} {}", .gap = "\t"},
                               {.first = "{}::"},
                               {.first = "{}=>"},
                               {.first = "{} =>"},
                               {.first = "{}\x01"},
                               {.first = "user_{}#", .item = "item_{0}"},
                               {.item = "i{0}", .gap = ">"},
                               {.end = "."},
                               {.before = "0 "},
                               {.after = " 9999"},
                               {.first = "{},", .gap = ",", .after = ",NA"},
                               {.before = "<pad> ", .fewest = 40}}) {
    const std::string content = layout.text();
    SCOPED_TRACE(content.substr(0, 80));
    for (const char* first : {"auto", "user"}) {
      EXPECT_THAT(refusal(file(content, "adjacency", {{"first", text(first)}})),
                  AllOf(HasSubstr("in:1: "), HasSubstr("A line has to be")));
    }
  }
}

TEST_F(Misreads, ListsThatMayHoldMoreThanIdsAreAskedAbout) {
  for (const ListLayout& layout : std::vector<ListLayout>{{.item = "{} {}"},
                                                          {.item = "{} {}", .fewest = 1},
                                                          {.item = "{} {} 7"},
                                                          {.item = "{}-{}"},
                                                          {.item = "i{}_{}"},
                                                          {.gap = "-"},
                                                          {.first = "{}-"},
                                                          {.first = "{}\xE2\x86\x92"}}) {
    const std::string content = layout.text();
    SCOPED_TRACE(content.substr(0, 80));
    EXPECT_THAT(refusal(file(content, "adjacency")), ContainsRegex("in:1: .*first = \"user\""));
    EXPECT_EQ(refusal(file(content, "adjacency", {{"first", text("user")}})), "accepted");
  }
}

TEST_F(Misreads, PlainListsAreReadWhateverTheirIds) {
  for (const ListLayout& layout :
       std::vector<ListLayout>{{},
                               {.first = "{}:"},
                               {.first = "{}\t", .gap = ","},
                               {.first = "{}: [", .item = "\"{0}\"", .gap = ", ", .end = "]"},
                               {.first = "user_{} ", .item = "item-{0}"},
                               {.first = "u/{} ", .item = "track:{0}"},
                               {.first = "ann{0}@host{0}.org "},
                               {.first = "{0}af-{0}c-9e{0} ", .item = "1801.{0}"}}) {
    const DatasetSpec spec = file(layout.text(), "adjacency");
    ASSERT_EQ(refusal(spec), "accepted") << layout.text();
    const Parts parts = load(spec);
    EXPECT_EQ(parts.user_ids.size(), 30);
    EXPECT_EQ(parts.item_ids.size(), 50);
    EXPECT_EQ(parts.train.values.size(), 223);
  }
}

TEST_F(Misreads, TheFirstRulesReadListsAsTheReleaseDid) {
  const SplitSpec first_rules{.test = 0, .validation = 0, .rules = 1};
  for (const ListLayout& layout : std::vector<ListLayout>{
           {.after = " 0"}, {.first = "{}=>"}, {.item = "{}-{}"}, {.item = "{}:{}"}}) {
    EXPECT_EQ(refusal(file(layout.text(), "adjacency"), first_rules), "accepted");
  }
  EXPECT_EQ(load(file("1:7 8\n2:8 9\n", "adjacency"), first_rules).user_ids[0], "1:7");
}

TEST_F(Misreads, RowsThatAreLeftOutDoNotHideFloatIds) {
  for (const int left_out : {1, 300}) {
    const auto repeated = [&](const char* row) {
      return "user,item,event\n" + lines_of(left_out, [&](int) { return row; });
    };
    for (const char* row : {",5,buy", "NaN,5,buy"}) {
      DatasetSpec spec = file(repeated(row) + "1.0,5,buy\n2.0,6,buy\n");
      spec.drop_anonymous = true;
      EXPECT_EQ(pairs(spec), "1:5 2:6");
    }
    DatasetSpec spec = file(repeated("1,,search") + "1,5.0,buy\n2,6.0,buy\n");
    spec.where = {{"event", {"buy"}}};
    EXPECT_EQ(pairs(spec), "1:5 2:6");
  }
  EXPECT_EQ(pairs(file("user,item\n1.0,5\nuser,item\n2.0,6\n")), "1:5 2:6");
}

TEST_F(Misreads, WholeIdsInTwoSpellingsAreRefused) {
  const std::string content = "user,item\n1,5\n1.0,6\n";
  EXPECT_THAT(refusal(file(content)), HasSubstr("in:3: the user '1.0' is written as a float"));
  EXPECT_EQ(pairs(file(content, "table", {{"exact_ids", {true}}})), "1:5 1.0:6");
  EXPECT_EQ(pairs(file("user,item\nu,1\nu,1.0\nu,1.5\n")), "u:1 u:1.0 u:1.5");
}

TEST_F(Misreads, AGivenFileWithNoHeaderMustFitTheOthersHeader) {
  const char* named = "item,user\n7,1\n8,2\n";
  const char* bare = "8,1\n7,2\n";
  for (const bool pool : {false, true}) {
    const SplitSpec split{.validation = 0, .pool = pool};
    EXPECT_THAT(refusal(given(named, bare), split), HasSubstr("test:1: this file has no header"));
    EXPECT_THAT(refusal(given(bare, named), split), HasSubstr("an earlier file has no header"));
  }
  DatasetSpec spec = given(named, named);
  spec.validation = sandbox.write("validation", bare);
  EXPECT_THAT(refusal(spec), HasSubstr("validation:1: this file has no header"));
  EXPECT_EQ(refusal(given(named, bare), {.rules = 1}), "accepted");

  const Parts parts = load(given("user,item,rating,time\n1,7,5,1\n2,8,4,2\n", "1,8\n"));
  EXPECT_EQ(spelled(parts, parts.test), "1:8");
}

TEST_F(Misreads, TimesInAnyFormDoNotLeaveTheSplitRandom) {
  const SplitSpec latest{.method = SplitMethod::leave_one_out, .validation = 0};
  const auto rows = [](const char* pattern) {
    return lines_of(9, [&](int n) {
      return fmt::format("u{},{},", n % 3, n) + fmt::format(fmt::runtime(pattern), n + 1);
    });
  };
  for (const auto& [name, pattern] :
       std::vector<std::pair<std::string, const char*>>{{"", "2021030{}"},
                                                        {"", "20210{}"},
                                                        {"", "1870{}"},
                                                        {"", "2021-0{}"},
                                                        {"playedAt", "{}"},
                                                        {"x", "2021-0{}"},
                                                        {"x", "0{}/2021"},
                                                        {"x", "202{}Q1"},
                                                        {"x", "20210{}"}}) {
    const std::string content = (name.empty() ? "" : "user,item," + name + "\n") + rows(pattern);
    SCOPED_TRACE(content);
    EXPECT_THAT(refusal(file(content), latest), HasSubstr("looks like times"));
    EXPECT_EQ(refusal(file(content, "table", {{"time", text("none")}}), latest), "accepted");
    EXPECT_EQ(refusal(file(content)), "accepted");
  }
  const Parts parts = load(file(rows("2021030{}"), "table", {{"time", text("3")}}), latest);
  EXPECT_EQ(spelled(parts, parts.test), "u0:6 u1:7 u2:8");
  EXPECT_EQ(refusal(file(rows("{}")), latest), "accepted");

  DatasetSpec spec = file(rows("2021030{}"));
  spec.min_rating = 4;
  EXPECT_THAT(refusal(spec), HasSubstr("unclear which column holds the rating"));
}

}  // namespace
}  // namespace antipode::host

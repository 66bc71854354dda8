#include <fmt/core.h>

#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using Table = Loading;

struct TableCase {
  std::string content;
  std::string expected;
  Settings settings = {};
};

// "user item rating time", a line for each of the first rows.
std::string rows_text(const Parts& parts) {
  std::string rows;
  for (const ExampleRow& row : parts.files.front().first_rows) {
    rows += fmt::format("{} {} {} {}\n", row.user, row.item, row.rating, row.time);
  }
  return rows;
}

TEST_F(Table, EveryWayOfSavingGivesTheSameRows) {
  const std::string head = "user,item,rating,timestamp\n";
  const std::string body = "1,a,4.5,1000000000\n2,b,3,1000086400\n";
  const std::vector<std::pair<std::string, Settings>> forms{
      {body, {}},
      {head + body, {}},
      {"\xEF\xBB\xBF" + body, {}},
      {"\xEF\xBB\xBF\"userId\",\"movieId\",\"rating\",\"timestamp\"\n" + body, {}},
      {"1,a,4.5,1000000000\r\n\r\n  \r\n,,,\r\n2,b,3,1000086400", {}},
      {"1,a,4.5,1000000000\r2,b,3,1000086400\r", {}},
      {"1::a::4.5::1000000000\n2::b::3::1000086400\n", {}},
      {"1|a|4.5|1000000000\n2|b|3|1000086400\n", {}},
      {" 1  a 4.5 1000000000 \n2 \"b\" 3  1000086400\n", {}},
      {"1 , a , 4.5 , 1000000000,\n2, \"b\" ,3,1000086400,\n", {}},
      {"1;a;4,5;1000000000\n2;b;3;1000086400\n", {}},
      {"1,a,\"4,5\",\"1,000,000,000\"\n2,b,3e0,1000086400\n", {}},
      {"Sep=;\n1;a;4,5;1.000.000.000\n2;b;3;1000086400\n", {}},
      {"1.0,a,4.5,1000000000.0\n2.0,b,3.0,1000086400.0\n", {}},
      {"1,a,1000000000,4.5\n2,b,1000086400,3\n", {}},
      {"1,a,4.5,2001-09-09T03:46:40+02:00\n2,b,3,2001-09-10 01:46:40.000 UTC\n", {}},
      {"Ratings by user and item\n\nExported,2024-01-31\nfor all,,,\n" + head + body, {}},
      {"# made by hand\n" + body, {}},
      {"# user item rating time\n1 a 4.5 1000000000\n2 b 3 1000086400\n", {}},
      {head + "1,a,4.5,1000000000\n\xEF\xBB\xBF" + head + "2,b,3,1000086400\n", {}},
      {"user_id:token\titem_id:token\trating:float\ttimestamp:float\n"
       "1\ta\t4.5\t1000000000\n2\tb\t3\t1000086400\n",
       {}},
      {",Time,Review,ASIN,Overall,Reviewer ID\n"
       "0,1000000000,\"said \"\"fine, really\"\"\n\nand left\",a,4.5,1\n1,1000086400,5\" "
       "disk,b,3,2\n",
       {}},
      {"who,what,stars,when\n" + body,
       {{"user", text("who")}, {"item", text("WHAT")}, {"time", text("4")}}},
      {"who,what,stars,date\n" + body, {{"header", text("yes")}}},
      {"a,1,4.5,1000000000\nb,2,3,1000086400\n", {{"user", text("2")}, {"item", text("1")}}},
      {"9,z,1,1000000000\n" + body, {{"skip", {int64_t{1}}}}},
      {"1~a~4.5~09/09/2001 01:46:40\n2~b~3~10/09/2001 01:46:40\n",
       {{"separator", text("~")}, {"time_format", text("%d/%m/%Y %T")}}},
      {"user\titem\trating\ttime\ttitle\n1\ta\t4.5\t1000000000\t\"Heroes\n2\tb\t3\t1000086400\tx\n",
       {{"quotes", {false}}}}};
  for (const auto& [content, settings] : forms) {
    SCOPED_TRACE(content);
    const DatasetSpec spec = file(content, "table", settings);
    ASSERT_EQ(refusal(spec), "accepted");
    EXPECT_EQ(rows_text(load(spec)), "1 a 4.5 1000000000\n2 b 3 1000086400\n");
  }
}

TEST_F(Table, IdsAreBytes) {
  for (const auto& [content, expected, settings] : std::vector<TableCase>{
           {"007,4000000000\n7,4000000000\n", "7:4000000000 007:4000000000"},
           {"item,user\na,u\n", "u:a"},
           {"u,a\nv1,b\n", "u:a v1:b"},
           {"u,i,5\n", "u:i"},
           {"1,track:7\n2,track:8\n", "1:track:7 2:track:8"},
           {"#tag,a\nJos\xE9,\"x, y\"\n", "#tag:a Jos\xE9:x, y"},
           {"\"1\";\"\\\"88\\\"\";\"0\"\n\"1\";\"c:\\\";\"7\"\n", "1:c:\\ 1:\"88\""},
           {"1,073943254X,0\n1,0739434187,7\n", "1:073943254X 1:0739434187"},
           {"1.0,NA\n2.0,1.5E+11\n", "1.0:NA 2.0:1.5E+11", {{"exact_ids", {true}}}},
           {"0,1,2\n0,3,1\n", "0:1 0:3", {{"header", text("no")}}},
           {"0,1,2\n0,1,1\n", "0:1", {{"header", text("yes")}}}}) {
    EXPECT_EQ(pairs(file(content, "table", settings)), expected) << content;
  }
}

TEST_F(Table, DoubtsAndFaultsNameTheLineAndTheWayOut) {
  std::string names = "person,thing\n";
  for (char letter = 'a'; letter <= 'z'; ++letter) names += fmt::format("{0}{0},x\n", letter);
  std::string numbered;
  for (int row = 0; row < 30; ++row) numbered += fmt::format("{0},{1},{0}\n", row, row / 5);
  std::string late_header;
  for (int row = 0; row < 300; ++row) late_header += fmt::format("{},1\n", row);
  for (const auto& [content, expected, settings] : std::vector<TableCase>{
           {"who,what,stars\n1,2,3\n", "in:1: .*Set `user`.*'who', 'what'"},
           {"who,what\nu1,i1\n", "in:1: .*Set `user`"},
           {"userId,thing\nanna,x\n", "in:1: .*Set `item`"},
           {"0,1,2\n5,6,1\n", "in:1: .*header = "},
           {names, "in:1: 'person', 'thing' .*header = "},
           {late_header + "user,item\n", "in:301: a header stands among the rows"},
           {"1,2\nuser,item\n3,4\n", "in:1: .*skip = 1"},
           {"My ratings\n1,2\n3,4\n", "in:1: .*skip = 1"},
           {"user,movieId,bookId\n1,2,3\n", "in:1: both 'movieId' and 'bookId'.*`item`"},
           {"user,item\n1,2\n", "in:1: `time` is 'when', but .*'user'", {{"time", text("when")}}},
           {"1,2\n", "in:1: `item` is column 3", {{"item", text("3")}}},
           {"1,2\n", "in:1: .*same column", {{"user", text("2")}, {"item", text("2")}}},
           {"1~2\n3~4\n", "in:1: '1~2' is not cut.*`separator`"},
           {"1;2\n3;4\n", "in:1: .*separator \",\"", {{"separator", text(",")}}},
           {"1 2 4,5\n1 3 3,5\n", "in:1: .*may be \",\" or \" \".*`separator`"},
           {"0 1 2\n1 5\n2 1 2 3\n3 1 2 3 4\n", "in:1: .*adjacency"},
           {"1\t2010-10-19T23:55:27Z\t30.2\t22847\n", "in:1: column 2 holds dates"},
           {"user,item,rating\n1,2,4,5\n", "in:2: .*4 fields.*decimal comma"},
           {"user,item,rating\n1,2,4\n\n1,3", "in:4: .*2 fields.*cut off"},
           {"user,item,rating\n1,2,4\n3,,4\n", "in:3: the row has no item"},
           {"user,item\n1,2\nTotal,2\n", "in:3: .*row of sums"},
           {"0001713353,A1C6M8LCIX4M6M,5.0\n", "in:1: .*user = \"2\""},
           {"0,7,8,4.5,964982703\n", "in:1: there are more numbers.*`item`"},
           {numbered, "in:1: column 1 seems to number the rows"},
           {"0\t1 2\n1\t5\n2\t1 2 3\n", "in:1: the items are lists.*adjacency"},
           {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n",
            "in:1: .*matrix_market"},
           {"{\"user\": 1, \"item\": 2}\n", "in:1: .*jsonl"},
           {"1;2\n1;1.269\n", "in:2: .*spreadsheet"},
           {"user,item\n1,2\nNA,3\n", "in:3: .*missing value"},
           {"user,item\n1,9.78014E+12\n", "in:2: .*spreadsheet"},
           {"user,item\n1,1E+12\n", "in:2: .*spreadsheet"},
           {"user,item\n1,#REF!\n", "in:2: .*spreadsheet's error"},
           {"user,item\n1,\xEF\xBC\x92\n", "in:2: .*full-width"},
           {"1:7 8 9\n2:8 9 5\n", "in:1: '1:7' looks like two fields.*adjacency"},
           {"1 7:5 8:3\n2 7:4 9:1\n", "in:1: '7:5' looks like two fields"},
           {"1\t7|8\n2\t8|9\n", "in:1: the items are lists"},
           {"1,2,4\n1,3,good\n1,4,5\n", "in:2: the rating 'good'"},
           {"user,item,rating\n1,2,inf\n", "in:2: the rating 'inf'"},
           {"user;item;plays\n1;2;1.234\n", "in:2: '1.234' may be 1.234 or 1234.*decimal = "},
           {"user\titem\tplays\n1\t2\t1,234\n", "in:2: .*decimal = "},
           {"user,item,date\n1,2,01/02/2024\n", "in:2: .*`time_format`"},
           {"user,item,date\n1,2,2023-02-29\n", "in:2: the time '2023-02-29'"},
           {"user,item,title\n1,2,\"Heroes\n1,3,x\n", "in:2: .*quotes = false"},
           {"user,item,title\n1,2,\"Heroes\n1,3,\"Low\" live\n", "in:2: .*quotes = false"},
           {"user,item\n1,\"a\n2,b\"\n", "in:2: .*stray quote"},
           {std::string("\xFF\xFEu\0,\0a\0", 8), "in:1: .*UTF-16"},
           {"1,2\n1," + std::string(17 << 20, 'x'), "in:2: .*limit of 16 MiB"},
           {"1,2\n1," + std::string(1025, 'x'), "in: record 2 .*limit of 1024 bytes"},
           {"user,item\n", "in: it is empty"},
           {"\n \n", "in: it is empty"},
           {"", "in: it is empty"}}) {
    EXPECT_THAT(refusal(file(content, "table", settings)), testing::ContainsRegex(expected))
        << content.substr(0, 80);
  }
}

TEST_F(Table, OneOfSeveralUnnamedNumbersIsNotTakenForTheRating) {
  const auto liked = [&](const std::string& content, Settings settings) {
    settings.insert({{"user", text("1")}, {"item", text("2")}});
    DatasetSpec spec = file(content, "table", settings);
    spec.min_rating = 4;
    return spec;
  };
  const std::string wide = "1 50 9 5 2 1100000000\n1 51 8 1 3 1100000001\n2 50 1 4 0 1100000002\n";
  const std::string narrow = "1 50 9 5\n1 51 8 1\n2 50 1 4\n2 52 7 2\n3 51 8 3\n3 52 7 1\n";
  for (const std::string& content : {wide, narrow}) {
    EXPECT_THAT(refusal(liked(content, {})),
                HasSubstr("in:1: it is unclear which column holds the rating"));
    EXPECT_EQ(pairs(liked(content, {{"rating", text("4")}})), "1:50 2:50");
  }
  // Nor is a category of 0 and 1 taken for a label.
  const std::string flags = "1 50 0 5 2\n1 51 1 1 3\n2 50 1 4 7\n";
  EXPECT_THAT(refusal(file(flags, "table", {{"item", text("2")}})),
              HasSubstr("column '3' says yes or no"));
}

TEST_F(Table, ARowWithNoRatingIsNamedByItsLine) {
  DatasetSpec spec = file("user,item,stars\n\n\nu,a,5\nu,b,\n");
  spec.min_rating = 4;
  EXPECT_THAT(refusal(spec),
              HasSubstr("in:5: this row has no rating, which `min_rating` needs. Fill it in"));
  spec.path = sandbox.write("in", "user,item,mark\nu,a,5\n");
  EXPECT_THAT(refusal(spec), ContainsRegex("in:2: no ratings were found.*Set `rating`"));
}

TEST_F(Table, TheFirstRulesReadWhatTheReleaseRead) {
  for (const char* content : {"user,item\n1,#REF!\n", "user,item,label\n1,2,Sony\n", "1:7 8\n"}) {
    EXPECT_NE(refusal(file(content)), "accepted");
    EXPECT_EQ(load(file(content), {.rules = 1}).train.values.size(), 1);
  }
}

TEST_F(Table, TheDecimalSettingSettlesThousands) {
  const std::string content = "user;item;plays\n1;2;1.234\n";
  EXPECT_EQ(rows_text(load(file(content, "table", {{"decimal", text("comma")}}))),
            "1 2 1234 nan\n");
  EXPECT_EQ(rows_text(load(file(content, "table", {{"decimal", text("point")}}))),
            "1 2 1.234 nan\n");
}

TEST_F(Table, LinesThatAreNoPairAreCounted) {
  load(file("Title\nuser,item\n1,2\n,\n,\nuser,item\n"));
  EXPECT_THAT(log, AllOf(HasSubstr("lines above the table: 1, from line 1"),
                         HasSubstr("rows of bare separators: 2, from line 4"),
                         HasSubstr("repeats of the header: 1, from line 6")));
}

TEST_F(Table, LineNumbersSurviveTheEdgesOfTheBuffer) {
  for (size_t shift = 0; shift < 5; ++shift) {
    std::string content = std::string(shift, ' ') + "user,item\r\n";
    for (int row = 0; row < 30000; ++row) content += "1,2\r\n";
    EXPECT_THAT(refusal(file(content + "1\r\n")), HasSubstr("in:30002: "));
  }
}

}  // namespace
}  // namespace antipode::host

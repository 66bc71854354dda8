#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <random>

#include "host/system/files.hpp"
#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using Formats = Loading;

std::string packed(int format, int filter, const std::map<std::string, std::string>& members) {
  std::string bytes(1 << 20, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string gzipped(const std::string& content) {
  return packed(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, {{"", content}});
}
std::string zipped(const std::map<std::string, std::string>& members) {
  return packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members);
}

TEST_F(Formats, TheSamePairsGiveOneDigestInEveryFormatAndOrder) {
  std::mt19937 random(1);
  std::vector<std::pair<unsigned, unsigned>> rows(600);
  for (auto& [user, item] : rows) user = 1 + random() % 40, item = 1 + random() % 120;
  const auto written = [&](const char* pattern) {
    std::shuffle(rows.begin(), rows.end(), random);
    std::string lines;
    for (const auto& [user, item] : rows) lines += fmt::format(fmt::runtime(pattern), user, item);
    return lines;
  };
  const std::string expected = digest(file(written("{},{}\n")));
  const std::string banner = "%%MatrixMarket matrix coordinate ";
  for (const auto& [plugin, content] : std::vector<std::pair<std::string, std::string>>{
           {"table", "item\tuser\n" + written("{1}\t{0}\r\n")},
           {"table", gzipped(written("{}::{}::5\n"))},
           {"table", gzipped(written("{},{}\n")) + gzipped(written("{},{}\n"))},
           {"table", packed(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ, {{"", written("{} {} 1\n")}})},
           {"table", zipped({{"a/r.csv", written("{};{}\n")}, {"__MACOSX/a/._r.csv", "x"}})},
           {"adjacency",
            packed(ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_GZIP, {{"r", written("{} {}\n")}})},
           {"jsonl", gzipped(written("{{\"asin\": \"{1}\", \"reviewerID\": {0}.0}}\n"))},
           {"matrix_market", banner + "pattern general\n% c\n40 120 600\n" + written("{} {}\n")},
           {"matrix_market", banner + "real general\n40 120 600\n" + written("{} {} 2.5\n")}}) {
    EXPECT_EQ(digest(file(content, plugin)), expected) << plugin << " " << content.substr(0, 40);
  }
  EXPECT_NE(digest(file(written("{},{}\n") + "1,121\n")), expected);
}

TEST_F(Formats, AZipMemberIsNamedWithOrWithoutItsFolder) {
  DatasetSpec spec = file(zipped({{"ml/README", "Hello"}, {"ml/ratings.csv", "u,a\n"}}));
  EXPECT_THAT(refusal(spec), HasSubstr("Set `member` to one of: ml/README, ml/ratings.csv"));
  for (const char* member : {"ml/ratings.csv", "ratings.csv"}) {
    spec.member = member;
    EXPECT_EQ(pairs(spec), "u:a");
  }
  spec.member = "atings.csv";
  EXPECT_THAT(refusal(spec), HasSubstr("has no 'atings.csv'"));
  spec.path = sandbox.write("plain", "u,a\n");
  EXPECT_THAT(refusal(spec), HasSubstr("no zip or tar archive"));
}

TEST_F(Formats, DamagedAndMissingFilesAreRefused) {
  std::string rows;
  for (int row = 0; row < 5000; ++row) rows += fmt::format("{},{}\n", row, row * 7 % 100);
  std::string gzip = gzipped(rows);
  const std::string zip = zipped({{"r.csv", rows}});
  for (const std::string& whole : {gzip, zip}) {
    EXPECT_THAT(refusal(file(whole.substr(0, whole.size() / 2))), HasSubstr("cannot be unpacked"));
  }
  gzip[gzip.size() - 6] ^= 1;  // in the checksum
  EXPECT_THAT(refusal(file(gzip)), HasSubstr("cannot be unpacked"));
  DatasetSpec spec = file("");
  spec.path = sandbox.path("nowhere");
  EXPECT_THAT(refusal(spec), HasSubstr("nowhere: No such file"));
}

TEST_F(Formats, AFileThatUnpacksWithoutEndIsStopped) {
  const std::string megabyte = gzipped(std::string((1 << 20) - 1, ' ') + "\n");
  std::string runaway;
  for (int n = 0; n < 100; ++n) runaway += megabyte;
  EXPECT_THAT(refusal(file(runaway)), HasSubstr("unpacks to more than the limit"));
}

TEST_F(Formats, AdjacencyLists) {
  EXPECT_EQ(pairs(file("0 1 2\n1 \n2 0\r\n", "adjacency")), "0:1 0:2 2:0");
  EXPECT_THAT(log, HasSubstr("users with no item: 1, from line 2"));
  EXPECT_EQ(pairs(file("user items\nu: a b\nv\t\"[a, c]\"\n", "adjacency")), "u:a u:b v:a v:c");
  const std::string counted = "2 7 8\n0\n1 7\n";
  EXPECT_THAT(refusal(file(counted, "adjacency")), ContainsRegex("in:1: .*first = \"count\""));
  EXPECT_EQ(pairs(file(counted, "adjacency", {{"first", text("count")}})), "0:7 0:8 2:7");
  EXPECT_EQ(pairs(file(counted, "adjacency", {{"first", text("user")}})), "1:7 2:7 2:8");
  EXPECT_THAT(refusal(file("1 7\n3 7 8", "adjacency", {{"first", text("count")}})),
              HasSubstr("in:2: first = \"count\", but '3' is followed by 2 items"));
  EXPECT_THAT(refusal(file("5 1 4\n5 2 3\n", "adjacency")), HasSubstr("plugin = \"table\""));
  EXPECT_THAT(refusal(file("My lists\n0 1 2\n5 1\n", "adjacency")), HasSubstr("skip = 1"));
}

TEST_F(Formats, AColonMayEndTheUserOfAList) {
  for (const char* content : {"4:20 21\n5:21\n6:\n", "4 : 20 21\n5 :21\n",
                              "user:items\n4:20,21\n5: 21\n", "4:[20, 21]\n5:[21]\n"}) {
    EXPECT_EQ(pairs(file(content, "adjacency")), "4:20 4:21 5:21") << content;
  }
  EXPECT_EQ(pairs(file("ann:x y\nbob:y\n", "adjacency", {{"first", text("user")}})),
            "ann:x ann:y bob:y");
  DatasetSpec spec = given("4:20 21\n5:21 22\n", "4:22\n5:20\n");
  spec.reader = test::configured("adjacency");
  const Parts parts = load(spec);
  EXPECT_EQ(spelled(parts, parts.test), "4:22 5:20");
}

TEST_F(Formats, IdsOfListsMayHavePunctuationOfTheirOwn) {
  const Parts parts = load(file("user:1 track:7 track:8\nuser:2 track:7\n", "adjacency"));
  EXPECT_EQ(parts.user_ids[0], "user:1");
  EXPECT_EQ(parts.item_ids[1], "track:8");
  EXPECT_EQ(pairs(file("u_1 0-14-0 Up_(2009)\nu_2 a.b\n", "adjacency")),
            "u_1:0-14-0 u_1:Up_(2009) u_2:a.b");
}

TEST_F(Formats, ListsInAnotherLayoutAreRefusedWhateverComesFirst) {
  for (const char* content :
       {"1 7:5 8:3\n2 7:4\n", "1:7:5 8:3\n2:7:4\n", "1 pear:5 fig:3\n2 fig:4 pear:1\n",
        "1\t7|8|9\n2\t7|9\n", "u\ta|b\nv\tb|c\n", "1::7::5\n2::8::4\n", "{1: [7, 8],\n2: [9]}\n",
        "1 (7, 5) (8, 3)\n2 (7, 4)\n", "u1 ['a', 'b']\nu2 ['a']\n", "1 -> 7 8\n2 -> 9\n",
        "1 7 4.5 8 3.0\n2 7 2.5\n", "1 7 8 -1\n2 9 -1 -1\n", "1 7 8 0 0\n2 9 5 6 4 3\n",
        "1 a=5 b=3\n2 a=1\n", "1 7(5) 8(3)\n2 7(1)\n", "1:7 8\n2 9\n3 7\n"}) {
    for (const char* first : {"auto", "user"}) {
      EXPECT_THAT(refusal(file(content, "adjacency", {{"first", text(first)}})),
                  ContainsRegex("in:1: .* another layout"))
          << content;
    }
  }
}

TEST_F(Formats, ADenseMatrixIsRefusedWhateverTheSettings) {
  const std::string sparse = "0 0 4 0 0 1\n2 0 0 0 0 0\n0 3 0 0 5 0\n0 0 0 1 0 0\n";
  for (const std::string& content :
       {sparse, std::string("1 2 3 4 5 2\n5 4 4 2 1 3\n2 2 1 3 5 5\n3 1 1 4 2 5\n"),
        std::string("0.0 0.0 1.0 0.0 0.0\n1.0 0.0 0.0 0.0 0.0\n0.0 1.0 0.0 0.0 1.0\n"),
        std::string("who,a,b,c,d,e\nann,0,0,4,0,1\nbob,0,2,0,0,0\ncy,5,0,0,0,3\n")}) {
    for (const DatasetSpec& spec :
         {file(content), file(content, "table", {{"user", text("1")}, {"item", text("2")}}),
          file(content, "adjacency"), file(content, "adjacency", {{"first", text("user")}})}) {
      EXPECT_THAT(refusal(spec), HasSubstr("dense users x items matrix")) << content;
    }
  }
  EXPECT_THAT(refusal(file("userId,10,20,30,40,50\n1,,4.0,,,\n2,3.5,,,,1.0\n3,,,,2.0,\n")),
              HasSubstr("dense users x items matrix"));
  std::string lists;
  for (int user = 0; user < 12; ++user) lists += fmt::format("{} 0 1 2 3 4\n", user + 10);
  EXPECT_EQ(load(file(lists, "adjacency")).train.values.size(), 60);
  EXPECT_THAT(refusal(file(lists)), HasSubstr("plugin = \"adjacency\""));
}

TEST_F(Formats, BinaryFilesAreNamedForWhatTheyAre) {
  using namespace std::string_literals;
  for (const auto& [content, expected] : std::map<std::string, std::string>{
           {"\x80\x04\x95\x05\0\0\0"s, "pickle"},
           {"\x80\x02]q\x01(K\x01K\x02"s, "pickle"},
           {"\x93NUMPY\x01\0"s, "NumPy array"},
           {"PAR1\x15\0"s, "Parquet"},
           {"ARROW1\0\0"s, "Feather"},
           {"\x89HDF\r\n\x1A\n\0"s, "HDF5"},
           {"MATLAB 5.0 MAT-file\0"s, "MATLAB"},
           {"SQLite format 3\0"s, "SQLite"},
           {gzipped("RDX3\nX\n\0"s), "data file of R"},
           {"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "Git LFS"},
           {"<!DOCTYPE html>\n<html lang=en>\n", "web page"},
           {zipped({{"m/data.pkl", "x"}, {"m/version", "3"}}), "PyTorch"},
           {zipped({{"mimetype", "x"}, {"content.xml", "y"}}), "OpenDocument"},
           {read_file(test::source_path("tests/data/npz/csr.npz")), "plugin = \"npz\""}}) {
    for (const char* plugin : {"table", "adjacency", "jsonl", "matrix_market"}) {
      EXPECT_THAT(refusal(file(content, plugin)), HasSubstr(expected)) << plugin;
    }
  }
  EXPECT_EQ(pairs(file("PAR1,a\n")), "PAR1:a");
}

TEST_F(Formats, SciPysMatrices) {
  const auto saved = [&](const std::string& name, const Settings& settings = {}) {
    return file(read_file(test::source_path("tests/data/npz/" + name + ".npz")), "npz", settings);
  };
  for (const char* name : {"csr", "csc", "coo"}) {
    EXPECT_EQ(pairs(saved(name)), "0:1 2:0 2:3") << name;
    EXPECT_EQ(pairs(saved(name, {{"users", text("columns")}})), "0:2 1:0 3:2") << name;
    DatasetSpec spec = saved(name);
    spec.min_rating = name == std::string("coo") ? 3 : 3.3;
    EXPECT_EQ(pairs(spec), "0:1 2:0") << name;
  }
  EXPECT_THAT(refusal(saved("bsr")), HasSubstr(".tocsr()"));
  EXPECT_THAT(refusal(saved("pickled")), HasSubstr("pickled objects"));
  EXPECT_THAT(refusal(file("1,2\n", "npz")), HasSubstr("no .npz file"));
}

// Of 16-bit numbers, the high byte first.
std::string big_endian_array(const std::vector<int>& values) {
  const std::string header =
      fmt::format("{{'descr': '>i2', 'fortran_order': False, 'shape': ({},), }}", values.size());
  std::string bytes =
      fmt::format("\x93NUMPY\x01{0}{1}{0}{2}", '\0', static_cast<char>(header.size()), header);
  for (const int value : values) bytes += {static_cast<char>(value >> 8), static_cast<char>(value)};
  return bytes;
}

TEST_F(Formats, AMatrixThatContradictsItselfIsRefused) {
  const std::string format =
      fmt::format("\x93NUMPY\x01{0}\x1D{0}{{'descr': '|S3', 'shape': ()}}csr", '\0');
  const auto with = [&](const std::string& name, const std::string& array) {
    std::map<std::string, std::string> members{{"format.npy", format},
                                               {"shape.npy", big_endian_array({3, 300})},
                                               {"indptr.npy", big_endian_array({0, 1, 1, 2})},
                                               {"indices.npy", big_endian_array({299, 4})},
                                               {"data.npy", big_endian_array({1, 1})}};
    members[name + ".npy"] = array;
    return file(zipped(members), "npz");
  };
  EXPECT_EQ(pairs(with("data", big_endian_array({1, 1}))), "0:299 2:4");
  EXPECT_EQ(pairs(with("data", big_endian_array({-1, 1}))), "2:4");
  for (const auto& [name, array, expected] : std::vector<std::array<std::string, 3>>{
           {"indices", big_endian_array({300, 4}), "holds 300 at place 0"},
           {"indices", big_endian_array({1, -4}), "holds -4 at place 1"},
           {"indices", big_endian_array({1}), "has 1 values, not 2"},
           {"indptr", big_endian_array({0, 2, 1, 2}), "does not ascend"},
           {"indptr", big_endian_array({0, 1, 1, 1}), "ends before the data"},
           {"data", big_endian_array({1, 1}) + "x", "not the length"}}) {
    EXPECT_THAT(refusal(with(name, array)), HasSubstr(expected));
  }
  EXPECT_THAT(refusal(file(zipped({{"arr_0.npy", big_endian_array({1})}}), "npz")),
              HasSubstr("holds 'arr_0.npy'"));
}

TEST_F(Formats, JsonLines) {
  const Parts parts = load(file(
      R"({"style": {"asin": "no", "tags": [1, {}]}, "reviewerID": "A\u00e9", "asin": "007"})"
      "\n\n"
      R"({"reviewerID": 18446744073709551617, "asin": 7, "overall": 4.5, "unixReviewTime": "12"})",
      "jsonl"));
  EXPECT_EQ(spelled(parts, parts.train), "A\xC3\xA9:007 18446744073709551617:7");
  EXPECT_EQ(parts.files[0].first_rows[1].rating, 4.5);
  EXPECT_EQ(parts.files[0].first_rows[1].time, 12);
  EXPECT_EQ(pairs(file(R"({"a": 1, "b": 2})", "jsonl", {{"user", text("b")}, {"item", text("a")}})),
            "2:1");

  const std::string good = "{\"user\": 1, \"asin\": 2}\n";
  for (const auto& [content, expected] : std::map<std::string, std::string>{
           {"[" + good + "]", "in:1: this is a JSON array"},
           {good + "{\"user\": 1, ", "in:2: the object does not end"},
           {good + "{'user': 1}", "in:2: this is not valid JSON at byte 2"},
           {good + R"({"user": 1, "asin": 2} 3)", "in:2: this is not valid JSON"},
           {good + R"({"user": 1, "parent_asin": 2})", "in:2: the object has no item under 'asin'"},
           {good + R"({"user": null, "asin": 2})", "in:2: the object has no user"},
           {good + R"({"user": [1], "asin": 2})", "in:2: 'user' is neither"},
           {good + R"({"user": 1, "asin": 2, "user": 3})", "in:2: the key 'user' is there twice"},
           {R"({"a": 1, "b": 2})", "Set `user` to one of 'a', 'b'"}}) {
    EXPECT_THAT(refusal(file(content, "jsonl")), HasSubstr(expected));
  }
}

TEST_F(Formats, MatrixMarket) {
  const std::string banner = "%%MatrixMarket matrix coordinate integer ";
  EXPECT_EQ(pairs(file(banner + "symmetric\n2 2 2\n1 1 5\n2 1 3\n", "matrix_market")),
            "1:1 1:2 2:1");
  EXPECT_EQ(pairs(file(banner + "general\n4000000000 2 1\n4000000000 2 5\n", "matrix_market",
                       {{"users", text("columns")}})),
            "2:4000000000");
  for (const auto& [content, expected] : std::map<std::string, std::string>{
           {"1 2 3\n", "in:1: '1 2 3' is no banner"},
           {"%%MatrixMarket matrix array real general\n", "in:1: the matrix is 'array'"},
           {banner + "general\n2 2 99999999999\n1 1 5\n", "after 1 of the 99999999999 entries"},
           {banner + "general\n2 2 1\n1 1 5\n2 2 5\n", "in:4: there are more than the 1"},
           {banner + "general\n2 2 1\n0 1 5\n", "in:3: the row 0 is outside 1 to 2"},
           {banner + "general\n2 2 1\n1 1\n", "in:3: '1 1' has 2 numbers, not 3"}}) {
    EXPECT_THAT(refusal(file(content, "matrix_market")), HasSubstr(expected));
  }
}

TEST_F(Formats, SyntheticDataHasTheSizeAskedForAndFollowsItsSeed) {
  const auto synthetic = [](int64_t users, int64_t items, int64_t pairs, int64_t seed = 0) {
    DatasetSpec spec;
    spec.reader = test::configured(
        "synthetic",
        {{"users", {users}}, {"items", {items}}, {"interactions", {pairs}}, {"seed", {seed}}});
    return spec;
  };
  for (const auto& [users, items, pairs] :
       {std::array<int64_t, 3>{1, 1, 1}, {7, 5, 35}, {50, 9, 400}, {300, 200, 300}}) {
    const Dataset dataset = load_dataset(synthetic(users, items, pairs), unsplit, runtime);
    EXPECT_EQ(dataset.user_ids.size(), users);
    EXPECT_LE(dataset.item_ids.size(), items);
    EXPECT_EQ(dataset.train.values.size(), pairs);
  }
  EXPECT_EQ(digest(synthetic(50, 90, 400)), digest(synthetic(50, 90, 400)));
  EXPECT_NE(digest(synthetic(50, 90, 400)), digest(synthetic(50, 90, 400, 1)));
  EXPECT_THAT(refusal(synthetic(2, 2, 5)), HasSubstr("allow 2 to 4"));
}

}  // namespace
}  // namespace antipode::host

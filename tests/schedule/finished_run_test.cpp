// `recommend` and `export`.
#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>

#include "tests/fixtures/lab.hpp"

namespace antipode::test {

// An exported side: the embedding of each id.
std::map<std::string, std::vector<float>> exported(const Lab& lab, const std::string& side) {
  const std::string bytes = lab.read("out/" + side + "_embeddings.npy");
  std::istringstream ids(lab.read("out/" + side + "_ids.txt"));
  std::map<std::string, std::vector<float>> rows;
  size_t offset = 128;
  for (std::string id; std::getline(ids, id); offset += 8 * sizeof(float)) {
    rows[id].resize(8);
    std::memcpy(rows[id].data(), &bytes.at(offset), 8 * sizeof(float));
  }
  EXPECT_EQ(offset, bytes.size());
  EXPECT_EQ(bytes.substr(0, 10), std::string("\x93NUMPY\x01\x00\x76\x00", 10));
  EXPECT_THAT(bytes.substr(10, 118),
              HasSubstr("'shape': (" + std::to_string(rows.size()) + ", 8)"));
  return rows;
}

TEST(FinishedRun, RecommendsTheBestUnseenItemsOfItsExportedEmbeddings) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  const std::string id = lab.rows("SELECT run_id FROM runs");
  remove(lab.path("e.toml"));
  ASSERT_EQ(lab.antipode({"export", id, "out"}).status, 0);
  const std::vector<float> user = exported(lab, "user").at("u7");
  std::vector<std::pair<double, std::string>> best;
  for (const auto& [item, row] : exported(lab, "item")) {
    if (lab.read("train.csv").find("u7," + item + "\n") != std::string::npos) continue;
    best.emplace_back(-std::inner_product(user.begin(), user.end(), row.begin(), 0.0), item);
  }
  std::ranges::sort(best);

  const auto list = nlohmann::json::parse(
      lab.antipode({"recommend", id.substr(0, 6), "--user", "u7", "--top", "4", "--format", "json"})
          .out);
  ASSERT_EQ(list.size(), 4);
  for (size_t rank = 0; rank < list.size(); ++rank) {
    EXPECT_EQ(list[rank]["item"], best[rank].second);
    EXPECT_NEAR(list[rank]["score"].get<double>(), -best[rank].first, 1e-5);
  }
}

TEST(FinishedRun, ExportsTheChosenEpochAndNotTheLast) {
  const Lab lab;
  lab.experiment("seeds = [1, 2, 3, 4]", uniform);
  lab.run();
  const std::string early = " FROM runs WHERE best_epoch < epochs ORDER BY seed LIMIT 1";
  ASSERT_EQ(lab.antipode({"export", lab.rows("SELECT run_id" + early), "out"}).status, 0);
  lab.run({"--db", "short.db", "--set", "eval.select='last'", "--set",
           lab.rows("SELECT 'train.epochs=' || best_epoch" + early), "--set",
           lab.rows("SELECT 'seeds=[' || seed || ']'" + early)});
  lab.antipode(
      {"export", lab.rows("SELECT run_id FROM runs", "short.db"), "short", "--db", "short.db"});
  EXPECT_TRUE(lab.read("out/item_embeddings.npy") == lab.read("short/item_embeddings.npy"));
}

TEST(FinishedRun, SaysWhatIsMissing) {
  const Lab lab;
  lab.experiment("seeds = [1, 2]", wayward + "fault = 'throw'\nfaulty_seed = 2\n");
  lab.try_run();
  const auto expect_refusal = [&](const std::string& id, const char* user, const char* reason) {
    const Finished finished = lab.antipode({"recommend", id, "--user", user});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(reason));
  };
  const std::string id = lab.rows("SELECT run_id FROM runs WHERE seed = 1");
  expect_refusal("%", "u1", "no run has the id");
  expect_refusal(lab.rows("SELECT run_id FROM runs WHERE seed = 2"), "u1", "not done, but failed");
  expect_refusal(id, "stranger", "has no training pair");
  lab.write("train.csv", lab.read("train.csv") + "u0,i40\n");
  expect_refusal(id, "u1", "data set 'small' has changed");
  remove_all(lab.path("results.db.files/weights"));
  expect_refusal(id, "u1", "missing or damaged");
}

}  // namespace antipode::test

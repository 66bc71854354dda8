#include <unistd.h>

#include <csignal>
#include <random>

#include "host/artifacts/run_files.hpp"
#include "tests/fixtures/lab.hpp"

namespace antipode::test {

const Words run_with_checkpoints{"run", "e.toml", "--checkpoint-every", "0"};

TEST(Resuming, ThreeEpochsASignalAndThreeMoreEqualSix) {
  for (const int signal : {SIGKILL, SIGTERM, SIGINT}) {
    Lab lab;
    lab.experiment("", wayward);
    lab.run({"--db", "straight.db"});
    stop_halfway(lab, signal, signal == SIGKILL ? run_with_checkpoints : Words{"run", "e.toml"});
    EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("0 done, 0 running"));
    EXPECT_THAT(lab.run().err, HasSubstr("resumed after 3 epochs"));
    EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
    EXPECT_TRUE(is_empty(lab.path("results.db.files/checkpoints")));
  }
}

TEST(Resuming, ACheckpointThatCannotBeTrustedStartsItsRunAgain) {
  for (const bool damaged : {true, false}) {
    Lab lab;
    lab.experiment("", wayward);
    lab.run({"--db", "straight.db"});
    stop_halfway(lab, SIGTERM, {"run", "e.toml"});
    const auto files = host::RunFiles::checkpoints(lab.path("results.db"));
    const std::string id = lab.rows("SELECT run_id FROM runs WHERE status = 'interrupted'");
    std::string content = damaged ? lab.read(files.path(id)) : files.load(id).value_or("");
    if (damaged) {
      content[content.size() / 2] ^= 1;
      lab.write(files.path(id), content);
    } else {
      content.at(content.find(lab.rows("SELECT instruction_set FROM runs"))) = '?';
      files.save(id, content);
    }
    EXPECT_THAT(lab.run().err, HasSubstr(damaged ? "starting again: its checkpoint is damaged"
                                                 : "was computed with ?"));
    EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
  }
}

TEST(Resuming, AMetricThatIsAddedMeanwhileIsScored) {
  Lab lab;
  lab.experiment("", wayward);
  stop_halfway(lab, SIGTERM, {"run", "e.toml", "--set", "eval.metrics=['ndcg@5']"});
  lab.run();
  lab.run({"--db", "straight.db"});
  const std::string results =
      "SELECT split, metric, value FROM results WHERE variant = 0 ORDER BY 1, 2";
  EXPECT_EQ(lab.rows(results), lab.rows(results, "straight.db"));
}

TEST(Resuming, ThirtyKillsOfTheWholeGroupChangeNoBit) {
  Lab lab;
  lab.experiment("seeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]", wayward);
  const Words longer{"--set", "train.epochs=20"};
  lab.run({longer[0], longer[1], "--db", "straight.db"});
  Words arguments = run_with_checkpoints;
  arguments.insert(arguments.end(), {longer[0], longer[1], "--jobs", "2"});
  // The 600 steps then outlast the delays, on any machine.
  lab.environment["WAYWARD_PAUSE_US"] = "20000";
  std::mt19937 random(6);
  for (int kills = 0; kills < 30; ++kills) {
    const size_t started = lab.traced("start");
    Background call(lab, arguments);
    // Two of three moments count from a worker's start, so that a slow machine gets that far too.
    ASSERT_TRUE(kills % 3 == 0 || eventually([&] { return lab.traced("start") > started; }, 1));
    usleep(random() % (kills % 3 == 0 ? 40'000 : 350'000));
    kill(-call.process(), SIGKILL);
    ASSERT_EQ(call.wait(), 128 + SIGKILL) << lab.read("background.log");
    ASSERT_EQ(lab.rows("PRAGMA integrity_check"), "ok");
  }
  EXPECT_THAT(lab.read("background.log"), HasSubstr("resumed after"));
  lab.environment.erase("WAYWARD_PAUSE_US");
  lab.run(longer);
  EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
  EXPECT_TRUE(is_empty(lab.path("results.db.files/checkpoints")));
}

}  // namespace antipode::test

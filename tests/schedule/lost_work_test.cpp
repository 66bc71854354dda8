// Mishaps that must cost no work, and no waiting in silence.
#include <cerrno>
#include <csignal>
#include <optional>
#include "host/store/database.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

TEST(FullDisk, ScoresAreKeptWhereTheWeightsHaveNoRoom) {
  const Lab lab;
  lab.experiment("", uniform);
  // 71 nodes of 1,024 floats are 290 kB, and the database is under 200.
  const Finished finished = lab.execute({"prlimit", "--fsize=250000", antipode_executable(), "run",
                                         "e.toml", "--set", "model.dim=1024"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("going on without its weights"));
  EXPECT_EQ(lab.rows("SELECT status, count(*) FROM runs JOIN results USING (run_id)"), "done|4");
}

TEST(FullDisk, AReportIsWrittenWholeOrNotAtAll) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  lab.write("page.html", "earlier");
  EXPECT_NE(lab.execute({"prlimit", "--fsize=12000", antipode_executable(), "report", "--output",
                         "page.html"})
                .status,
            0);
  EXPECT_EQ(lab.read("page.html"), "earlier");

  std::filesystem::create_symlink("page.html", lab.path("link.html"));
  permissions(lab.path("page.html"), std::filesystem::perms::owner_all);
  EXPECT_EQ(lab.antipode({"report", "--output", "link.html"}).status, 0);
  EXPECT_THAT(lab.read("page.html"), testing::EndsWith("</html>\n"));
  EXPECT_EQ(status(lab.path("page.html")).permissions(), std::filesystem::perms::owner_all);
}

TEST(Resuming, AFaultThatMayPassKeepsTheCheckpoint) {
  Lab lab;
  lab.experiment("", wayward);
  lab.run({"--db", "straight.db"});
  stop_halfway(lab, SIGTERM, {"run", "e.toml"});
  lab.environment["WAYWARD_NO_MEMORY"] = "1";
  EXPECT_THAT(lab.try_run().err, HasSubstr("The checkpoint is kept"));
  lab.environment.erase("WAYWARD_NO_MEMORY");
  EXPECT_THAT(lab.run().err, HasSubstr("resumed after 3 epochs"));
  EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
}

TEST(Workers, KeepToTheirPluginWhenItIsOverwritten) {
  Lab lab;
  lab.own_plugins(test_plugin_folder("faulty"));
  lab.experiment("seeds = [1, 2, 3]", wayward);
  lab.run({"--db", "straight.db"});
  lab.environment["WAYWARD_HOLD"] = lab.write("hold", "");
  Background call(lab, {"run", "e.toml", "--jobs", "1"});
  ASSERT_TRUE(eventually([&] { return lab.traced("hold") == 1; }));
  lab.write("mine/wayward_sampler.so", "");  // in place, as cp begins
  remove(lab.path("hold"));
  EXPECT_EQ(call.wait(), 0) << lab.read("background.log");
  EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
}

TEST(Workers, FindTheLibrariesThatLieBesideAPlugin) {
  Lab lab;
  lab.environment["ANTIPODE_PLUGINS"] = test_plugin_folder("linked");
  lab.experiment("", wayward);
  lab.run();
  EXPECT_EQ(lab.rows("SELECT status FROM runs"), "done");
}

TEST(Waiting, ForAReaderIsSaidAloudAndHoldsUpNoOtherReader) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  lab.write("background.log", "");
  std::optional<Background> call;
  {
    const SQLite::Database database = host::open_for_reading(lab.path("results.db"));
    SQLite::Statement in_mid_query(database, "SELECT * FROM curves");
    in_mid_query.executeStep();
    call.emplace(lab, Words{"run", "e.toml", "--set", "seeds=[2]"});
    ASSERT_TRUE(eventually([&] {
      return lab.read("background.log").find("waiting for another program") != std::string::npos;
    }));
    EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("e: 1 done"));
  }
  EXPECT_EQ(call->wait(), 0);
}

TEST(Database, AFileSystemWithoutLocksIsCalledThat) {
  Lab lab;
  lab.experiment("", uniform);
  lab.run();
  lab.environment["LD_PRELOAD"] = test_plugin_folder("preload") / "libno_locks.so";
  for (const int fault : {ENOSYS, ENOLCK}) {
    lab.environment["NO_LOCKS_ERRNO"] = std::to_string(fault);
    for (const Words& command :
         {Words{"status"}, {"run", "e.toml"}, {"run", "e.toml", "--db", "new.db"}}) {
      const Finished refused = lab.antipode(command);
      EXPECT_EQ(refused.status, 2);
      EXPECT_THAT(refused.err, AllOf(HasSubstr("no working locks"), Not(HasSubstr("full"))));
    }
  }
}

}  // namespace antipode::test

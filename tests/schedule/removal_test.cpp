// `forget` and `gc`.
#include <algorithm>
#include <csignal>
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

ptrdiff_t files_in(const Lab& lab, const std::string& folder) {
  return std::ranges::count_if(
      std::filesystem::recursive_directory_iterator(lab.path("results.db.files/" + folder)),
      [](const auto& entry) { return entry.is_regular_file(); });
}

}  // namespace

TEST(Removal, ForgetAndGcTakeATrialAndLeaveWhatIsShared) {
  const Lab lab;
  lab.experiment("seeds = [1, 2]", uniform);
  const std::string plain = lab.run().out;
  const std::string before = lab.findings();
  lab.run({"--set", "sampler=[{plugin=uniform},{plugin=wayward}]"});

  const Finished asked = lab.antipode({"forget", "e", "--variant", "1"});
  EXPECT_EQ(asked.status, 2);
  EXPECT_THAT(asked.out, HasSubstr("(4 cells, 4 finished runs)"));
  EXPECT_THAT(asked.err, HasSubstr("--yes"));
  EXPECT_EQ(lab.rows("SELECT count(*) FROM runs"), "6");

  EXPECT_EQ(lab.antipode({"forget", "e", "--variant", "1", "--yes"}).status, 0);
  EXPECT_EQ(lab.antipode({"report"}).out, plain);
  EXPECT_THAT(lab.antipode({"gc"}).out, AllOf(HasSubstr("2 runs that no cell"),
                                              HasSubstr("2 files of"), HasSubstr("1 file of")));
  EXPECT_EQ(files_in(lab, "weights"), 4);
  EXPECT_EQ(lab.antipode({"gc", "--yes"}).status, 0);
  EXPECT_EQ(files_in(lab, "weights"), 2);
  EXPECT_EQ(files_in(lab, "inputs"), 4);
  EXPECT_EQ(lab.findings(), before);
  EXPECT_EQ(lab.rows("PRAGMA foreign_key_check"), "");
  EXPECT_EQ(lab.antipode({"gc"}).out, "There is nothing to remove.\n");

  EXPECT_EQ(lab.antipode({"forget", "e", "--yes"}).status, 0);
  EXPECT_EQ(lab.rows("SELECT count(*) FROM history"), "0");
  EXPECT_THAT(lab.run().err, HasSubstr("2 done, 0 to do"));
}

TEST(Removal, GcKeepsHistoryAndCheckpointsUnlessTold) {
  Lab lab;
  lab.experiment("", uniform);
  lab.run();
  lab.experiment("", wayward);
  stop_halfway(lab, SIGTERM, {"run", "e.toml"});
  lab.write("results.db.files/weights/notes.txt", "the user's");
  EXPECT_EQ(lab.antipode({"gc", "--yes"}).out, "There is nothing to remove.\n");
  EXPECT_EQ(lab.antipode({"gc", "--history", "--yes"}).status, 0);
  EXPECT_EQ(lab.rows("SELECT sampler FROM history"), "wayward");
  EXPECT_EQ(files_in(lab, "weights"), 1);
  EXPECT_THAT(lab.run().err, HasSubstr("resumed after 3 epochs"));
}

TEST(Removal, AsksOnATerminal) {
  Lab lab;
  lab.experiment("", uniform);
  lab.run();
  lab.environment["ANTIPODE"] = antipode_executable();
  for (const auto& [answer, left] : {std::pair{"n", "1"}, {"y", "0"}}) {
    lab.execute({"sh", "-c", "echo $0 | script -qec '\"$ANTIPODE\" forget e' /dev/null", answer});
    EXPECT_EQ(lab.rows("SELECT count(*) FROM runs"), left);
  }
}

TEST(Removal, IsRefusedWhileACallIsAtWork) {
  Lab lab;
  EXPECT_EQ(lab.antipode({"gc", "--yes"}).status, 2);
  EXPECT_FALSE(exists(lab.path("results.db")));
  lab.experiment("", wayward + "fault = 'hang'\n");
  const Background call(lab, {"run", "e.toml"});
  ASSERT_TRUE(eventually([&] { return lab.traced("start") == 1; }));
  for (const Words& command : {Words{"gc", "--yes"}, {"forget", "e", "--yes"}}) {
    EXPECT_THAT(lab.antipode(command).err, HasSubstr("another antipode command is at work"));
  }
}

}  // namespace antipode::test

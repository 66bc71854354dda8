#include "host/system/folders.hpp"
#include "tests/schedule/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

const std::string awkward_database = "it's \"a\" $(touch x) 100%a #1.db";

TEST(Submit, ADryRunPrintsTheScriptAndWritesNothing) {
  const Lab lab;
  lab.experiment("seeds = [1, 2, 3]", uniform);
  const Finished finished = lab.antipode(
      {"submit", "e.toml", "--dry-run", "--partition", "cpu", "--time", "1:00:00", "--memory", "2G",
       "--sbatch=--comment=a \"b\" $(c)", "--sbatch=-A lab", "--tasks", "2", "--threads", "4"});
  for (const char* line : {"--array=0-1", "--partition=cpu", "--time=1:00:00", "--mem=2G",
                           "--cpus-per-task=4", R"x(--comment="a \"b\" $(c)")x", "-A \"lab\""}) {
    EXPECT_THAT(finished.out, HasSubstr(std::string("\n#SBATCH ") + line + "\n"));
  }
  EXPECT_FALSE(exists(lab.path("results.db")) || exists(lab.path("results.db.files")));
  EXPECT_EQ(lab.antipode({"submit", "e.toml", "--dry-run", "--partition", "a\ntouch x"}).status, 2);
}

// Stand-ins for Slurm's commands, with an empty queue, so that the test can be the cluster.
void pretend_slurm(Lab& lab) {
  for (const auto& [name, body] :
       {std::pair{"bin/sbatch", "echo 7"}, {"bin/squeue", "cat queue"}}) {
    permissions(lab.write(name, std::string("#!/bin/sh\n") + body + "\n"),
                std::filesystem::perms::owner_all);
  }
  lab.write("queue", "");
  lab.environment["PATH"] = lab.path("bin").string() + ":/usr/bin:/bin";
}

Finished do_task(Lab& lab, const std::string& folder, int task) {
  lab.environment["SLURM_ARRAY_TASK_ID"] = std::to_string(task);
  return lab.execute({"sh", folder + "/tasks.sh"});
}

TEST(Submit, TasksKeepToThePlanAsItWasSubmitted) {
  Lab lab;
  pretend_slurm(lab);
  std::filesystem::copy(test_plugin_folder("faulty"), lab.path("mine"));
  lab.environment["ANTIPODE_PLUGINS"] = lab.path("mine");
  lab.experiment("seeds = [1, 2, 3]", wayward);
  lab.run({"--db", "local.db"});
  ASSERT_EQ(lab.antipode({"submit", "e.toml", "--tasks", "2", "--db", awkward_database}).status, 0);
  lab.experiment("seeds = [9]", uniform);
  remove_all(lab.path("mine"));

  const std::string folder = awkward_database + ".files/slurm/1";
  EXPECT_EQ(do_task(lab, folder, 0).status, 0);
  const std::string train = lab.read("train.csv");
  lab.write("train.csv", train + "u0,i40\n");
  EXPECT_THAT(do_task(lab, folder, 1).err, HasSubstr("has changed since the submission"));
  lab.write("train.csv", train);
  EXPECT_EQ(do_task(lab, folder, 1).status, 0);
  EXPECT_EQ(lab.execute({"sh", folder + "/merge.sh"}).status, 0);
  EXPECT_EQ(lab.findings(awkward_database), lab.findings("local.db"));
  EXPECT_FALSE(exists(lab.path("x")));
}

TEST(Submit, ASecondOneCoversOnlyWhatIsNeitherDoneNorQueued) {
  Lab lab;
  pretend_slurm(lab);
  lab.experiment("seeds = [1, 2, 3]", uniform);
  EXPECT_THAT(lab.antipode({"submit", "e.toml"}).out, HasSubstr("Submitted 3 runs"));
  do_task(lab, "results.db.files/slurm/1", 0);
  lab.write("queue", "7 7_1\n");
  EXPECT_THAT(lab.antipode({"status"}).out,
              HasSubstr("queued       small lightgcn uniform seed 2\n"));
  EXPECT_THAT(lab.antipode({"submit", "e.toml"}).out, HasSubstr("Submitted 1 run"));
  do_task(lab, "results.db.files/slurm/2", 0);
  EXPECT_EQ(lab.rows("SELECT seed FROM runs", "results.db.files/slurm/2/task-0.db"), "3");
  EXPECT_EQ(lab.rows("SELECT seed FROM runs WHERE status = 'done'"), "1");
}

TEST(Slurm, AMatrixWithARequeuedAndAFailingTaskEqualsALocalRun) {
  // Only ever the script's own cluster: a machine's real one is not the tests' to use.
  const auto configuration = host::environment("ANTIPODE_TEST_SLURM_CONF");
  if (!configuration) GTEST_SKIP() << "needs Slurm: run the tests through tests/with-slurm";
  Lab lab;
  lab.environment["SLURM_CONF"] = *configuration;
  lab.experiment("seeds = [1, 2, 3]", wayward + "fault = 'crash'\nfaulty_seed = 2\n");
  EXPECT_EQ(lab.try_run({"--db", "local.db"}).status, 1);
  const auto submit = [&] {
    const Finished finished =
        lab.antipode({"submit", "e.toml", "--db", awkward_database, "--partition", "main", "--time",
                      "10", "--jobs", "1", "--sbatch=--comment=a \"b\" \\ #$(c)"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  };
  const auto queue = [&](const char* format, const char* states = "pending,running,completing") {
    const std::string lines = lab.execute({"squeue", "-h", "-o", format, "-t", states}).out;
    return lines.substr(0, lines.find('\n'));
  };
  const auto await_empty_queue = [&] {
    return eventually([&] { return queue("%i").empty(); }, 250);
  };

  lab.environment["WAYWARD_HOLD"] = lab.write("hold", "");
  EXPECT_THAT(submit(), HasSubstr("Submitted 3 runs"));
  EXPECT_THAT(submit(), HasSubstr("nothing to submit"));
  EXPECT_EQ(queue("%k"), "a \"b\" \\ #$(c)");
  ASSERT_TRUE(eventually([&] { return lab.traced("hold") == 1; }));
  ASSERT_EQ(lab.execute({"scontrol", "requeue", queue("%i", "running")}).status, 0);
  const std::string log = awkward_database + ".files/slurm/1/task-0.log";
  ASSERT_TRUE(
      eventually([&] { return lab.read(log).find("saving checkpoints") != std::string::npos; }));
  remove(lab.path("hold"));
  ASSERT_TRUE(await_empty_queue());
  EXPECT_THAT(lab.read(log), HasSubstr("resumed after 3 epochs"));
  EXPECT_EQ(lab.rows("SELECT status FROM runs ORDER BY seed", awkward_database),
            "done\nfailed\ndone");
  EXPECT_EQ(lab.findings(awkward_database), lab.findings("local.db"));

  lab.environment["WAYWARD_HEALED"] = "1";
  lab.run({"--db", "local.db"});
  EXPECT_THAT(submit(), HasSubstr("Submitted 1 run"));
  ASSERT_TRUE(await_empty_queue());
  EXPECT_EQ(lab.findings(awkward_database), lab.findings("local.db"));
}

}  // namespace antipode::test

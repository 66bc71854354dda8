#include <unistd.h>

#include "host/system/folders.hpp"
#include "tests/fixtures/lab.hpp"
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

TEST(Submit, TasksKeepToAScriptAndItsInputsAsTheyWereSubmitted) {
  if (shipped_plugins().find("sampler/python") == nullptr) GTEST_SKIP() << "built without Python";
  Lab lab;
  pretend_slurm(lab);
  lab.write("s.py", R"(import pathlib, numpy as np, helper
class Mine:
  def __init__(self, graph):
    self.graph = graph
    self.share = helper.share * np.loadtxt('a.txt') * float(pathlib.Path(__file__).with_name('b.txt').read_text())
  def draw(self, batch, rng):
    return self.graph.candidate(batch.users[:, None], self.share * batch.uniform(1)))");
  const auto write_inputs = [&](const std::string& number) {
    lab.write("helper.py", "share = " + number);
    for (const char* name : {"a.txt", "b.txt"}) lab.write(name, number);
  };
  write_inputs("0.9");
  lab.experiment("",
                 "[[sampler]]\nplugin = 'python'\nscript = 's.py'\ninputs = ['helper.py', 'a.txt', "
                 "'b.txt']\n");
  lab.run({"--db", "local.db"});
  lab.antipode({"submit", "e.toml"});
  lab.write("s.py", "half an edit (");
  write_inputs("0.1");
  const Finished task = do_task(lab, "results.db.files/slurm/1", 0);
  EXPECT_EQ(task.status, 0) << task.err;
  lab.execute({"sh", "results.db.files/slurm/1/merge.sh"});
  EXPECT_EQ(lab.findings(), lab.findings("local.db"));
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

// Submits three runs, and does the first. The queue still has its task, as after a requeue.
void submit_three(Lab& lab, const std::string& sbatch, const std::string& squeue) {
  pretend_slurm(lab);
  lab.write("bin/sbatch", "#!/bin/sh\necho \"$@\" >>submitted\n" + sbatch + "\n");
  lab.write("bin/squeue", "#!/bin/sh\n" + squeue + "\n");
  lab.write("queue", "7 7_0\n7 7_1\n7 7_2\n");
  lab.experiment("seeds = [1, 2, 3]", uniform);
  lab.antipode({"submit", "e.toml", "--time", "9", "--sbatch=-A lab"});
  do_task(lab, "results.db.files/slurm/1", 0);
}

void expect_left_alone(const Lab& lab) {
  EXPECT_THAT(lab.antipode({"submit", "e.toml"}).out, HasSubstr("nothing to submit"));
  EXPECT_THAT(lab.antipode({"gc", "--yes"}).err, HasSubstr("Slurm still has jobs"));
  EXPECT_TRUE(exists(lab.path("results.db.files/slurm/1/task-0.db")));
}

TEST(Submit, SeesLiveJobsThroughTheUsersFiltersOfSqueue) {
  Lab lab;
  submit_three(lab, "echo 7", "[ -n \"$SQUEUE_PARTITION$SLURM_CLUSTERS\" ] || cat queue");
  lab.environment.insert({{"SQUEUE_PARTITION", "gpu"}, {"SLURM_CLUSTERS", "far"}});
  expect_left_alone(lab);
}

TEST(Submit, AsksTheClusterThatTookTheJobs) {
  Lab lab;
  submit_three(lab, "echo '7;far'", "case $* in *--clusters=far*) cat queue ;; esac");
  expect_left_alone(lab);
  EXPECT_THAT(lab.read("submitted"),
              testing::ContainsRegex("afterany:7 --clusters=far .*merge.sh"));
}

TEST(Submit, TakesAnotherUsersJobsForAliveUntilTheirMergeHasEnded) {
  Lab lab;
  submit_three(lab, "echo 7", "true");
  if (chown(lab.path("results.db.files/slurm/1/jobs").c_str(), geteuid() + 1, -1) != 0) {
    GTEST_SKIP() << "needs root, to make a file another user's";
  }
  expect_left_alone(lab);
  lab.execute({"sh", "results.db.files/slurm/1/merge.sh"});
  EXPECT_THAT(lab.antipode({"submit", "e.toml"}).out, HasSubstr("Submitted 2 runs"));
  EXPECT_FALSE(exists(lab.path("results.db.files/slurm/1/task-0.db")));
}

TEST(Submit, TakesATaskThatHoldsItsDatabaseForAlive) {
  Lab lab;
  pretend_slurm(lab);
  lab.experiment("", wayward + "fault = 'hang'\n");
  lab.antipode({"submit", "e.toml"});
  const Background task(lab, {"task", "results.db.files/slurm/1", "0"});
  ASSERT_TRUE(eventually([&] { return lab.traced("start") == 1; }));
  expect_left_alone(lab);
}

TEST(Submit, GivesItsOptionsWhereNoVariableBeatsThem) {
  Lab lab;
  submit_three(lab, "echo 7", "true");
  EXPECT_THAT(lab.read("submitted"),
              testing::ContainsRegex("--time=9 -A lab [^\n]*tasks.sh\n[^\n]*--time=9 -A lab"));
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
  lab.environment.insert(
      {{"SBATCH_PARTITION", "absent"}, {"SBATCH_TIMELIMIT", "3"}, {"SQUEUE_PARTITION", "absent"}});
  EXPECT_THAT(submit(), HasSubstr("Submitted 3 runs"));
  EXPECT_THAT(submit(), HasSubstr("nothing to submit"));
  lab.environment.erase("SQUEUE_PARTITION");
  EXPECT_EQ(queue("%l"), "10:00");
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

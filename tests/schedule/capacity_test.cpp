#include "host/schedule/capacity.hpp"

#include "host/text/console.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::host {

TEST(Capacity, GivesEachRunOneThreadUntilCoresWouldBeIdle) {
  const Capacity capacity{{8, 100e9}, {}, {}};
  EXPECT_EQ(capacity.most_workers(1e9), 8);
  EXPECT_EQ(capacity.threads_of(0, 8), 1);
  EXPECT_EQ(capacity.threads_of(0, 1), 8);
  EXPECT_EQ(capacity.threads_of(0, 3) + capacity.threads_of(1, 3) + capacity.threads_of(2, 3), 8);
  EXPECT_EQ(capacity.most_workers(25e9), 3);
  EXPECT_EQ(capacity.most_workers(500e9), 1);
}

TEST(Capacity, AModelThatDeclaresTooMuchMemoryIsRefusedBeforeAnythingIsStored) {
  const test::Lab lab;
  lab.experiment("", test::uniform + "[[model]]\nplugin = 'vast'\n");
  for (const test::Words& options : {test::Words{"--dry-run"}, test::Words{}}) {
    const test::Finished refused = lab.try_run(options);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, testing::HasSubstr("'vast' needs 900000.0 GB for the 30 users"));
  }
  EXPECT_EQ(lab.rows("SELECT count(*) FROM runs"), "0");
}

TEST(Capacity, KeepsToWhatTheUserGives) {
  EXPECT_EQ((Capacity{{8, 100e9}, {}, 3}.most_workers(1e9)), 2);
  EXPECT_EQ((Capacity{{8, 100e9}, {}, 3}.threads_of(0, 1)), 3);
  EXPECT_EQ((Capacity{{8, 100e9}, 20, {}}.most_workers(50e9)), 20);
  EXPECT_EQ((Capacity{{8, 100e9}, 20, {}}.threads_of(19, 20)), 1);
  EXPECT_EQ((Capacity{{8, 100e9}, 2, 1}.all_threads()), 2);
}

TEST(Allowance, IsTheTightestLimitOfAnyControlGroupAbove) {
  const test::Sandbox root;
  root.write("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    8000 kB\n");
  EXPECT_EQ(allowance(root.path()).memory_bytes, 8'192'000);

  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/memory.max", "5000000\n");
  root.write("sys/fs/cgroup/job/cpu.max", "50000 100000\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(allowance(root.path()).memory_bytes, 5e6);
  EXPECT_EQ(allowance(root.path()).cores, 1);

  root.write("proc/self/cgroup", "4:memory:/old\n2:cpu,cpuacct:/\n");
  root.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "3000000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(allowance(root.path()).memory_bytes, 3e6);
  EXPECT_EQ(allowance(root.path()).cores, 1);
}

TEST(Progress, IsOneLineWithAnEtaOnATerminalOnly) {
  test::Lab lab;
  lab.experiment("seeds = [1, 2]", test::wayward);
  EXPECT_THAT(lab.run({"--db", "plain.db"}).err,
              testing::AllOf(test::HasSubstr("[2/2] small lightgcn wayward"),
                             test::Not(test::HasSubstr("\r"))));
  lab.environment.insert({{"WAYWARD_PAUSE_US", "20000"},
                          {"TERM", "xterm"},
                          {"ANTIPODE", test::antipode_executable()}});
  EXPECT_THAT(lab.execute({"script", "-qec", "\"$ANTIPODE\" run e.toml", "/dev/null"}).out,
              testing::ContainsRegex("\r.0/2. [0-9.]+s, ETA [0-9.]+s, . running: epoch ./6"));
  EXPECT_EQ(duration_text(185), "3m05s");
  EXPECT_EQ(duration_text(90'000), "1d01h");
}

}  // namespace antipode::host

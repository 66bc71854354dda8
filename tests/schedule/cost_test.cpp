// What a run is recorded to have cost, and on what.
#include <ctime>
#include <set>
#include <sstream>
#include <thread>
#include "antipode/kernels/instruction_set.hpp"
#include "host/system/cpu_clock.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

void burn(double seconds) {
  const std::clock_t end = std::clock() + static_cast<std::clock_t>(seconds * CLOCKS_PER_SEC);
  while (std::clock() < end) {
  }
}

// The report's seconds for the baseline to reach its level.
double reported_seconds(const Lab& lab, const std::string& database = "results.db") {
  std::istringstream lines(lab.antipode({"report", "e", "--format", "csv", "--db", database}).out);
  std::string line;
  std::getline(lines, line);
  EXPECT_THAT(line, testing::EndsWith("seconds_to_level,seconds_saved,notes,protocol"));
  std::getline(lines, line);
  line.erase(line.rfind(",0,"));
  return std::stod(line.substr(line.rfind(',') + 1));
}

}  // namespace

TEST(Cost, APauseCostsNothing) {
  Lab lab;
  lab.environment["WAYWARD_PAUSE_US"] = "40000";  // 0.8 s in preparing, and 0.72 s in 18 steps
  lab.experiment("", wayward);
  lab.run({"--threads", "1"});
  EXPECT_LT(reported_seconds(lab), std::stod(lab.rows("SELECT wall_s - 1.5 FROM runs")));
  EXPECT_EQ(
      lab.rows("SELECT cpu_s > 0, cpu_s < wall_s - 1.5, sample_cpu_s < sample_s - 0.7 FROM runs"),
      "1|1|1");
}

TEST(Cost, OfACacheEntryStaysWithTheEntry) {
  Lab lab;
  lab.environment["WAYWARD_BURN_MS"] = "300";
  lab.experiment("", wayward);
  lab.run();
  const double first = reported_seconds(lab);
  EXPECT_GE(first, 0.3);
  lab.run({"--db", "warm.db"});
  EXPECT_EQ(lab.traced("fill"), 1);
  EXPECT_GE(reported_seconds(lab, "warm.db"), 0.3);

  // Another experiment with these plugins and data prepares for longer.
  lab.environment["WAYWARD_BURN_MS"] = "600";
  lab.environment["ANTIPODE_CACHE"] = lab.path("another cache");
  lab.run({"--set", "name=other", "--set", "seeds=[2]"});
  EXPECT_EQ(reported_seconds(lab), first);
}

TEST(Cost, LeavesOutThreadsThatSpinForWantOfWork) {
  const double start = host::work_cpu_seconds();
  const std::clock_t all_start = std::clock();
  {
    const host::ThreadActivity between_tasks(host::ThreadActivity::waiting);
    burn(0.2);
    std::thread([] {
      burn(0.2);
      const host::ThreadActivity in_task(host::ThreadActivity::working);
      burn(0.05);
    }).join();
  }
  const double work = host::work_cpu_seconds() - start;
  EXPECT_GE(work, 0.045);
  EXPECT_LT(work, static_cast<double>(std::clock() - all_start) / CLOCKS_PER_SEC - 0.38);
}

TEST(InstructionSet, TheOneThatIsChosenComputesAndIsRecorded) {
  Lab lab;
  lab.experiment("", uniform);
  std::set<std::string> losses;
  const Words names = kernels::instruction_sets();
  for (const std::string& name : {names.front(), names.back()}) {
    lab.environment["ANTIPODE_INSTRUCTION_SET"] = name;
    lab.run({"--db", name, "--set", "model.dim=64"});
    EXPECT_EQ(lab.rows("SELECT instruction_set FROM runs", name), name);
    losses.insert(lab.rows("SELECT value FROM curves WHERE metric = 'loss'", name));
  }
  EXPECT_EQ(losses.size(), std::min<size_t>(names.size(), 2));
}

}  // namespace antipode::test

#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The lines of the checks that fail.
std::vector<std::string> failures(const std::filesystem::path& library,
                                  std::vector<std::string> options = {}) {
  const Sandbox sandbox;
  sandbox.write("table", "u,a\nu,b\nv,b\n");
  sandbox.write("adjacency", "7 1 2\n8 2\n");
  sandbox.write("jsonl", "{\"user_id\": \"u\", \"item_id\": \"a\"}\n");
  sandbox.write("matrix_market",
                "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n2 2\n");
  std::filesystem::copy_file(source_path("tests/data/npz/csr.npz"), sandbox.path("npz"));
  options.insert(options.begin(), {"check", library});
  const Finished checked = sandbox.antipode(options);
  std::vector<std::string> failed;
  std::istringstream lines(checked.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("FAIL")) failed.push_back(line);
  }
  EXPECT_EQ(checked.status, failed.empty() ? 0 : 1) << checked.err;
  EXPECT_THAT(checked.out, HasSubstr("declarations"));
  return failed;
}

std::vector<std::string> failures_of(const std::string& name, const std::string& fault) {
  return failures(test_plugin_folder("kit") / (name + ".so"),
                  {"--set", "fault=" + fault, "--timeout", fault == "hangs" ? "3" : "60"});
}

}  // namespace

TEST(Conformance, EveryShippedPluginPasses) {
  for (const host::Plugin& plugin : shipped_plugins().plugins()) {
    std::vector<std::string> options{"--timeout", "200"};
    if (plugin.can(ANTIPODE_PARSE)) options.push_back("--set=path=" + plugin.name());
    if (plugin.name() == "python") {
      options.push_back("--set=script=" +
                        source_path("experiments/scripts/less_popular.py").string());
      options.emplace_back("--set=class=Degree");
      EXPECT_THAT(failures(plugin.build.path, options), IsEmpty());
      options.back() = "--set=class=LeastPopular";
    }
    EXPECT_THAT(failures(plugin.build.path, options), IsEmpty()) << plugin.name();
  }
}

TEST(Conformance, EachSamplerCheckCanFail) {
  const auto fails = [](const char* fault) { return failures_of("faulty_sampler", fault); };
  EXPECT_THAT(fails("none"), IsEmpty());
  EXPECT_THAT(fails("positive"),
              Contains(AllOf(HasSubstr("in range"), HasSubstr("training positive"))));
  EXPECT_THAT(fails("threads"), ElementsAre(HasSubstr("3 threads")));
  EXPECT_THAT(fails("batches"), ElementsAre(HasSubstr("splitting a batch")));
  EXPECT_THAT(fails("seed"), ElementsAre(HasSubstr("seeds differ")));
  EXPECT_THAT(fails("hangs"), ElementsAre(HasSubstr("one free item")));
  EXPECT_THAT(fails("state"), ElementsAre(HasSubstr("checkpoint")));
  EXPECT_THAT(fails("crashes"),
              AllOf(Contains(HasSubstr("trains a model")), Contains(HasSubstr("throughput"))));
}

TEST(Conformance, EachModelCheckCanFail) {
  EXPECT_THAT(failures_of("faulty_model", "none"), IsEmpty());
  EXPECT_THAT(failures_of("faulty_model", "sign"), ElementsAre(HasSubstr("learns")));
  EXPECT_THAT(failures_of("faulty_model", "threads"), ElementsAre(HasSubstr("3 threads")));
  EXPECT_THAT(failures_of("faulty_model", "state"), ElementsAre(HasSubstr("checkpoint")));
}

TEST(Conformance, EachLossCheckCanFail) {
  EXPECT_THAT(failures_of("faulty_loss", "none"), IsEmpty());
  EXPECT_THAT(failures_of("faulty_loss", "slope"), ElementsAre(HasSubstr("slope in a positive")));
  EXPECT_THAT(failures_of("faulty_loss", "weights"), ElementsAre(HasSubstr("no weight")));
}

TEST(Conformance, EachDataSetCheckCanFail) {
  EXPECT_THAT(failures(test_plugin_folder("kit") / "faulty_format.so", {"--set", "path=table"}),
              ElementsAre(HasSubstr("same pairs"), HasSubstr("not a crash")));
}

TEST(Conformance, UnsoundDeclarationsFailAndWrongSettingsAreRefused) {
  const Sandbox sandbox;
  EXPECT_THAT(failures(sandbox.write("text.so", "no library")),
              ElementsAre(HasSubstr("cannot be loaded")));
  EXPECT_EQ(sandbox.antipode({"check", "missing.so"}).status, 2);
  EXPECT_EQ(sandbox.antipode({"check", configured("uniform").plugin->build.path, "--set", "tau=1"})
                .status,
            2);
}

TEST(Abi, APlainCSamplerOfVersionOneStillRuns) {
  EXPECT_THAT(failures(test_plugin_folder("kit") / "plain_c.so"), IsEmpty());
}

TEST(Abi, PluginsExportOneSymbol) {
  const Sandbox sandbox;
  for (const host::Plugin& plugin : shipped_plugins().plugins()) {
    EXPECT_EQ(sandbox
                  .execute({NM_PROGRAM, "--dynamic", "--defined-only", "--just-symbols",
                            plugin.build.path})
                  .out,
              "antipode_plugin_entry\n")
        << plugin.name();
  }
}

// Each run starts one, and loading those libraries would double its overhead.
TEST(Worker, LinksNoLibraryForDownloadsArchivesOrSql) {
  const std::string symbols = Sandbox()
                                  .execute({NM_PROGRAM, "--dynamic", "--undefined-only",
                                            antipode_executable().string() + "-worker"})
                                  .out;
  EXPECT_THAT(symbols, HasSubstr("dlopen"));
  EXPECT_THAT(symbols, Not(testing::ContainsRegex("curl_|archive_read|sqlite3_")));
}

TEST(Abi, EverySamplerTrainsAModelWhoseWeightsCannotBeRead) {
  const Sandbox sandbox;
  std::string experiment = R"(name = "sealed"
dataset = [{plugin = "synthetic", users = 200, items = 300, interactions = 4000, communities = 4}]
model = [{plugin = "sealed_model"}]
train = {epochs = 20, batch_size = 64}
)";
  for (const host::Plugin& plugin : shipped_plugins().plugins()) {
    // Generated data has no dislikes, and this model of the first release weighs no examples.
    if (plugin.kind() != host::Kind::sampler || plugin.can(ANTIPODE_WITH_DISLIKES) ||
        std::ranges::count(plugin.needs(), ANTIPODE_EXAMPLE_WEIGHTS) > 0)
      continue;
    experiment += "[[sampler]]\nplugin = '" + plugin.name() + "'\n";
    if (plugin.name() != "python") continue;
    experiment += "class = 'LeastPopular'\nscript = '" +
                  source_path("experiments/scripts/less_popular.py").string() + "'\n";
  }
  const Finished run = sandbox.antipode(
      {"run", sandbox.write("sealed.toml", experiment), "--plugins", test_plugin_folder("kit")});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(sandbox
                .antipode({"sql", "--format=csv",
                           "SELECT min(value) > 1.5 * 10 / 300 AS learnt FROM results "
                           "WHERE split = 'test' AND metric = 'recall@10'"})
                .out,
            "learnt\n1\n");
}

}  // namespace antipode::test

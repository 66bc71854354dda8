// Python samplers, and the sample command that shows their draws.
#include <gmock/gmock.h>

#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {

using testing::HasSubstr;
using testing::MatchesRegex;

class Sampling : public testing::Test {
 protected:
  Finished command(const std::string& samplers, std::vector<std::string> words) const {
    sandbox.write("pairs.txt", "u a\nv a b\nw b c\nx c d\ny b\nfull a b c d\n");
    sandbox.write(
        "e.toml",
        "name = 'e'\ndataset = [{plugin = 'adjacency', train = 'pairs.txt', test = 'test.txt'}]\n"
        "model = [{plugin = 'lightgcn', dim = 4}]\nsplit = {validation = 0}\ntrain = {epochs = 2}\n"
        "eval = {select = 'last'}\nsampler = [" +
            samplers + "]\n");
    sandbox.write("test.txt", "u b\n");
    words.insert(words.begin() + 1, "e.toml");
    return sandbox.antipode(words);
  }

  Sandbox sandbox;
};

TEST_F(Sampling, CountsEachStaticSamplersDraws) {
  // From u, every other item is three edges away, through `full`; b has the most users.
  const Finished sampled = command(
      "{plugin = 'dns'}, {label = 'a,b', plugin = 'path_density', rule = ['highest', 'lowest'], "
      "window = 1}",
      {"sample", "--user", "u", "--draws", "70000"});
  EXPECT_THAT(sampled.out, MatchesRegex("sampler,item,count\n\"a,b \\(rule=highest\\)\",b,70000\n"
                                        "\"a,b \\(rule=lowest\\)\",d,70000\n"));
}

TEST_F(Sampling, WarnsOfASettingThatTheRuleIgnores) {
  EXPECT_THAT(command("{plugin = 'path_length', quantile = 0.25}", {"sample", "--user", "u"}).err,
              HasSubstr("`quantile` has no effect"));
  EXPECT_EQ(command("{plugin = 'path_length', rule = 'quantile', quantile = 0.25, window = 2}",
                    {"sample", "--user", "u"})
                .err,
            "");
}

TEST_F(Sampling, RefusesWhatItCannotDraw) {
  EXPECT_EQ(command("{plugin = 'uniform'}", {"sample", "--user", "nobody"}).status, 2);
  EXPECT_EQ(command("{plugin = 'uniform'}", {"sample", "--user", "full"}).status, 2);
  EXPECT_EQ(command("{plugin = 'dns'}", {"sample", "--user", "u"}).status, 2);
}

class Script : public Sampling {
 protected:
  void SetUp() override {
    if (shipped_plugins().find(host::Kind::sampler, "python") == nullptr)
      GTEST_SKIP() << "built without Python";
  }

  Finished with_script(const std::string& body, const std::string& settings = "",
                       const std::vector<std::string>& words = {"sample", "--user", "u", "--draws",
                                                                "9"}) const {
    sandbox.write("s.py",
                  "import numpy as np\nclass Mine:\n  def __init__(self, graph, at=0.0):\n"
                  "    self.graph, self.at, self.calls = graph, at, 0\n" +
                      body);
    return command("{plugin = 'python', script = 's.py'" + settings + "}", words);
  }

  const std::string by_place =
      "  def draw(self, batch, rng):\n    return self.graph.candidate(batch.users, "
      "np.full(len(batch.users), self.at))\n";
};

TEST_F(Script, DrawsWithItsArguments) {
  EXPECT_EQ(with_script(by_place).out, "sampler,item,count\npython,b,9\n");
  EXPECT_EQ(with_script(by_place, ", arguments = 'at=0.99'").out,
            "sampler,item,count\npython,d,9\n");
  EXPECT_THAT(with_script(by_place, ", arguments = 'at=open(1)'").err, HasSubstr("must look like"));
  EXPECT_THAT(with_script(by_place, ", uniform_mix = 0.5").err,
              HasSubstr("for a class with measure()"));
}

TEST_F(Script, SuppliesAMeasureWhoseCacheFollowsItsText) {
  const auto measuring = [&](const std::string& item) {
    return with_script(
               "  def measure(self, users):\n    return self.graph.has(np.full((len(users), 1), " +
               item + "), np.arange(4))\n")
        .out;
  };
  EXPECT_EQ(measuring("1"), "sampler,item,count\npython,b,9\n");
  EXPECT_THAT(measuring("3"), Not(HasSubstr("python,b")));
}

TEST_F(Script, ReadsOnlyTheOwnFilesThatItDeclares) {
  const std::string body =
      "  def measure(self, users):\n    import helper\n    print('noise')\n"
      "    return np.tile(np.arange(4) == helper.item, (len(users), 1))\n";
  sandbox.write("helper.py", "item = 1\n");
  EXPECT_THAT(with_script(body).err, HasSubstr("helper.py to `inputs`"));
  EXPECT_EQ(with_script(body, ", inputs = ['helper.py']").out, "sampler,item,count\npython,b,9\n");
  sandbox.write("helper.py", "item = 2\n");
  EXPECT_EQ(with_script(body, ", inputs = ['helper.py']").out, "sampler,item,count\npython,c,9\n");
}

TEST_F(Script, ALinkInItsFolderLeadsToNoUndeclaredFile) {
  const Sandbox elsewhere;
  std::filesystem::create_symlink(elsewhere.write("item.txt", "1"), sandbox.path("link.txt"));
  std::filesystem::create_directory_symlink(elsewhere.path(), sandbox.path("linked"));
  for (const std::string path : {"link.txt", "linked/item.txt"}) {
    const std::string body =
        "  def measure(self, users):\n    return np.tile(np.arange(4) == int(open('" + path +
        "').read()), (len(users), 1))\n";
    EXPECT_THAT(with_script(body).err, HasSubstr(path + " to `inputs`"));
    for (const auto& [number, item] : {std::pair{"1", "b"}, {"2", "c"}}) {
      elsewhere.write("item.txt", number);
      EXPECT_THAT(with_script(body, ", inputs = ['" + path + "']").out,
                  HasSubstr(std::string("python,") + item + ",9"));
    }
  }
}

class ScriptFiles : public Script {
 protected:
  // The script draws the item whose number `expression` gives.
  Finished reading(const std::string& expression, const std::string& input = "") const {
    return with_script(
        "  def measure(self, users):\n    import os, pathlib, sqlite3, sys\n"
        "    return np.tile(np.arange(4) == int(" +
            expression + "), (len(users), 1))\n",
        input.empty() ? "" : ", inputs = ['" + input + "']");
  }

  void expect_needs(const std::string& expression, const std::string& input) const {
    SCOPED_TRACE(expression);
    EXPECT_THAT(reading(expression).err, HasSubstr(input + " to `inputs`"));
    EXPECT_THAT(reading(expression, input).out, HasSubstr("python,c,9"));
  }
};

TEST_F(ScriptFiles, AResolvedLinkLeadsToNoUndeclaredFile) {
  const Sandbox elsewhere;
  const std::string target = elsewhere.write("item.txt", "2");
  std::filesystem::create_symlink(target, sandbox.path("link.txt"));
  std::filesystem::create_directory_symlink(elsewhere.path(), sandbox.path("linked"));
  expect_needs("pathlib.Path('linked/item.txt').resolve().read_text()", "linked/item.txt");
  expect_needs("open(os.path.realpath('link.txt')).read()", "link.txt");
  expect_needs("open(os.readlink('linked') + '/item.txt').read()", "linked/item.txt");
  EXPECT_THAT(reading("open('" + target + "').read()").out, HasSubstr("python,c,9"));
}

TEST_F(ScriptFiles, HiddenOnesCountButForThePackagesOwnSettings) {
  sandbox.write(".config/item.txt", "2");
  expect_needs("np.loadtxt('.config/item.txt')", ".config/item.txt");
  sandbox.environment["HOME"] = sandbox.path();
  expect_needs("pathlib.Path('.config/item.txt').read_text()", ".config/item.txt");

  sandbox.write(".venv/pyvenv.cfg", "");
  sandbox.write(".venv/share/item.txt", "0");
  sandbox.write(".venv/lib/site-packages/installed.py",
                "item = sum(int(open(f'{at}/item.txt').read()) for at in ('.config', "
                "'.venv/share'))\n");
  EXPECT_THAT(
      reading("sys.path.append('.venv/lib/site-packages') or __import__('installed').item").out,
      HasSubstr("python,c,9"));
}

TEST_F(ScriptFiles, ADatabaseOrALibraryIsAnInputToo) {
  const Sandbox elsewhere;
  const std::string made = elsewhere.path("k 1.sqlite");
  reading("sqlite3.connect('" + made + "').execute('PRAGMA user_version = 2') and 1");
  std::filesystem::copy(made, sandbox.path());
  for (const std::string opened : {"'k 1.sqlite'", "'file:k%201.sqlite?mode=ro', uri=True"}) {
    expect_needs("sqlite3.connect(" + opened + ").execute('PRAGMA user_version').fetchone()[0]",
                 "k 1.sqlite");
  }
  sandbox.write("fast.so", "");
  for (const char* loaded : {"__import__('ctypes').CDLL('./fast.so')", "__import__('fast')"}) {
    EXPECT_THAT(reading(loaded).err, HasSubstr("fast.so to `inputs`"));
  }
}

TEST_F(Script, ExceptionsComeBackWithTheirTraceback) {
  const Finished run =
      with_script("  def draw(self, batch, rng):\n    return 1 // 0\n", "", {"run"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(sandbox.antipode({"sql", "--format=csv", "SELECT error FROM runs"}).out,
              AllOf(HasSubstr("line 6, in draw"), HasSubstr("ZeroDivisionError")));
  for (const auto& [returned, fault] : {std::pair{"rng.random(9)", "must return integers"},
                                        {"[1, 1]", "of shape (9, 1)"},
                                        {"np.full(9, 2**32 + 1)", "outside 0 to 3"},
                                        {"batch.positives", "training positive"}}) {
    EXPECT_THAT(
        with_script(std::string("  def draw(self, batch, rng):\n    return ") + returned + "\n")
            .err,
        HasSubstr(fault));
  }
}

TEST_F(Script, ItsTextIsPartOfTheRunsIdentity) {
  const auto run_id = [&](const std::string& body) {
    EXPECT_EQ(with_script(body, "", {"run"}).status, 0);
    return sandbox.antipode({"sql", "--format=csv", "SELECT run_id FROM runs"}).out;
  };
  const std::string first = run_id(by_place);
  EXPECT_EQ(run_id(by_place), first);
  EXPECT_NE(run_id(by_place + "# edited\n"), first);
}

TEST_F(Script, ItsStateAndGlobalRandomNumbersSurviveACheckpoint) {
  with_script(
      "  def draw(self, batch, rng):\n    self.calls += 1\n    shape = (len(batch.users), "
      "batch.negatives)\n"
      "    return self.graph.candidate(batch.users[:, None], (np.random.rand(*shape) + "
      "rng.random(shape)) / 2 / self.calls)\n");
  EXPECT_THAT(
      sandbox.antipode({"check", configured("python").plugin->build.path, "--set", "script=s.py"})
          .out,
      AllOf(HasSubstr("ok    state survives"), HasSubstr("ok    one seed"),
            HasSubstr("ok    seeds differ")));
}

}  // namespace antipode::test

// A plugin author's first minutes, outside this source tree.
#include <gmock/gmock.h>

#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {

using testing::HasSubstr;

TEST(NewPlugin, EachKindBuildsPassesAndRunsAgainstAMovedInstallation) {
  Sandbox sandbox;
  ASSERT_EQ(
      sandbox.execute({CMAKE_PROGRAM, "--install", BUILD_DIR, "--prefix", sandbox.path("first")})
          .status,
      0);
  std::filesystem::rename(sandbox.path("first"), sandbox.path("moved here"));
  EXPECT_EQ(sandbox.execute({"grep", "-rIl", source_path(""), "moved here"}).out, "");
  sandbox.environment["PATH"] = sandbox.path("moved here/bin").string() + ":" + std::getenv("PATH");
  for (const std::string kind : {"sampler", "loss", "model", "dataset"}) {
    const Finished created = sandbox.execute({"antipode", "new-plugin", kind, "my_" + kind});
    ASSERT_EQ(created.status, 0) << created.err;
    // What it prints is the script to follow.
    const Finished followed = sandbox.execute({"sh", "-ec", created.out});
    EXPECT_EQ(followed.status, 0) << followed.out << followed.err;
    EXPECT_THAT(followed.out, AllOf(HasSubstr("ok    throughput"), HasSubstr("±")));
  }

  // A model that has only embeddings gets scores from the SDK.
  const Finished scored =
      sandbox.execute({"antipode", "run", "my_model/experiment.toml", "--plugins", "my_model/build",
                       "--set", "sampler.plugin=dns", "--set", "train.epochs=4"});
  EXPECT_EQ(scored.status, 0) << scored.err;

  sandbox.write("my_model/plugin.cpp", R"(#include "antipode/encoder/graph_model.hpp"
using namespace antipode;
struct Falling : encoder::GraphModel {
  static About about() { return {"falling", "Later layers count for less", encoder::parameters()}; }
  explicit Falling(const Setup& setup) : GraphModel(setup, {[](uint32_t layer) { return 1.0 / (layer + 1); }}) {}
};
ANTIPODE_EXPORT_MODEL(Falling))");
  sandbox.write("my_model/CMakeLists.txt",
                sandbox.read("my_model/CMakeLists.txt") +
                    "target_link_libraries(my_model PRIVATE Antipode::encoder)\n");
  const Finished encoded = sandbox.execute(
      {"sh", "-ec", "cd my_model; cmake --build build; antipode check build/my_model.so"});
  EXPECT_EQ(encoded.status, 0) << encoded.out << encoded.err;
}

TEST(NewPlugin, RefusesWhatWouldNotBuildOrWouldOverwrite) {
  const Sandbox sandbox;
  sandbox.write("mine/plugin.cpp", "work");
  for (const auto& [kind, name] : {std::pair{"sampler", "mine"},
                                   {"metric", "fine"},
                                   {"model", "uniform"},
                                   {"model", "../up"},
                                   {"model", "a\"b"},
                                   {"model", "all"},
                                   {"model", ""}}) {
    EXPECT_EQ(sandbox.antipode({"new-plugin", kind, name}).status, 2) << name;
  }
  EXPECT_EQ(sandbox.read("mine/plugin.cpp"), "work");
}

TEST(NewPlugin, TheSdkComesThroughFetchContent) {
  const Sandbox sandbox;
  ASSERT_EQ(sandbox.antipode({"new-plugin", "sampler", "fetched"}).status, 0);
  sandbox.write("fetched/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(Antipode SOURCE_DIR [[)" +
                                              source_path("").string() + R"(]])
FetchContent_MakeAvailable(Antipode)
antipode_add_plugin(fetched plugin.cpp)
)");
  EXPECT_EQ(sandbox.execute({CMAKE_PROGRAM, "-S", "fetched", "-B", "out"}).err, "");
  EXPECT_EQ(sandbox.execute({CMAKE_PROGRAM, "--build", "out"}).err, "");
  EXPECT_EQ(sandbox.antipode({"check", "out/fetched.so"}).status, 0);
}

TEST(NewPlugin, ALibraryKnowsItsCommitWhichIsNoPartOfItsDigest) {
  const Sandbox sandbox;
  if (sandbox.execute({"git", "--version"}).status != 0) GTEST_SKIP() << "needs git";
  std::filesystem::copy(source_path("tests/kit/abi_1"), sandbox.path());
  sandbox.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(mine LANGUAGES C CXX)
find_package(Antipode REQUIRED HINTS [[)" BUILD_DIR R"(/cmake/Antipode]])
antipode_add_plugin(mine plain_c.c)
)");
  const auto shell = [&](const std::string& commands) {
    return sandbox.execute({"sh", "-ec", commands, CMAKE_PROGRAM}).out;
  };
  const auto built_after = [&](const std::string& commands) {
    shell(commands + "; rm -f build/mine.so; \"$0\" -B build; \"$0\" --build build");
    return host::read_build(sandbox.path("build/mine.so"));
  };
  const host::PluginBuild loose = built_after("true");
  EXPECT_EQ(loose.commit, "");
  const host::PluginBuild clean = built_after(
      "git init; git add *.c *.h; git -c user.name=A -c user.email=a@example.org commit -m First");
  EXPECT_EQ(clean.commit + "\n", shell("git rev-parse HEAD"));
  EXPECT_FALSE(clean.dirty);
  EXPECT_EQ(clean.digest, loose.digest);
  EXPECT_TRUE(built_after("echo >>abi.h").dirty);
}

TEST(Completion, OffersCommandsAndOptions) {
  const auto offered = [](const std::string& words, const std::string& place) {
    return Sandbox()
        .execute({"bash", "-c",
                  ". \"$0\"; COMP_WORDS=(antipode " + words + "); COMP_CWORD=" + place +
                      "; _antipode \"$1\"; echo \"${COMPREPLY[@]}\"",
                  source_path("packaging/completion.bash"), antipode_executable()})
        .out;
  };
  EXPECT_EQ(offered("new", "1"), "new-plugin\n");
  EXPECT_EQ(offered("run --dr", "2"), "--dry-run\n");
}

}  // namespace antipode::test

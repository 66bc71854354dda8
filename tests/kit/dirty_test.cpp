// Which changes in an author's repository mark a plugin's library as dirty.
#include <gmock/gmock.h>

#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {

TEST(OutsidePlugin, IsDirtyWhenCodeAnywhereInItsRepositoryHasChanges) {
  const Sandbox sandbox;
  if (sandbox.execute({"git", "--version"}).status != 0) GTEST_SKIP() << "needs git";
  for (const char* name : {"mine/plugin.cpp", "shared.hpp", "lib/deep/table.inc", "lib/sum.c",
                           "CMakeLists.txt", "plot.py", "notes.md", "vendor/other.h"}) {
    sandbox.write(name, "");
  }
  const auto shell = [&](const std::string& commands) {
    const Finished done = sandbox.execute({"sh", "-ec", commands, CMAKE_PROGRAM,
                                           source_path("plugin_api/cmake/AntipodeCommit.cmake")});
    EXPECT_EQ(done.status, 0) << done.err;
    return done.out;
  };
  shell(
      "for at in vendor .; do (cd $at; git init; git add .;"
      " git -c user.name=A -c user.email=a@example.org commit -m First); done");
  const auto state_after_editing = [&](const std::string& name) {
    sandbox.write(name, "edited");
    std::string line = shell(
        R"(cd mine; "$0" -DLIBRARY=mine.so -DSOURCES=plugin.cpp -DCODE=. -P "$1"; tail -1 mine.so)");
    sandbox.write(name, "");
    return line.substr(line.rfind(' ') + 1);
  };
  for (const char* name :
       {"shared.hpp", "lib/deep/table.inc", "lib/sum.c", "CMakeLists.txt", "vendor/other.h"}) {
    EXPECT_EQ(state_after_editing(name), "dirty\n") << name;
  }
  for (const char* name : {"plot.py", "notes.md"}) {
    EXPECT_EQ(state_after_editing(name), "clean\n") << name;
  }
}

}  // namespace antipode::test
